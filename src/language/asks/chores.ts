import { anyOf } from '../../base/text.ts';

/** Something that goes with a piece of work in most projects, and that people ask for in many ways. */
export interface Chore {
  name: string;
  /** What a later agent is told. */
  note: string;
  /** A clause, in lower case, names the chore if it matches all of these. */
  words: RegExp[];
  /** An answer that only edits such files, or only runs such commands, shows the chore in any language. */
  file?: RegExp;
  command?: RegExp;
  /** Every commit needs it, so a guard can ask for that file or command. */
  beforeCommit?: true;
  /** To say that it fails is to ask for it. */
  canFail?: true;
  /** A message with this does not ask for something that the agent left out. */
  unless?: RegExp;
  matches: string[];
  rejects: string[];
}

const WRITE = anyOf([
  /\b(?:add(?:ed)?|writ(?:e|ten)|creat(?:e|ed)|includ(?:e|ed)|need|want|forgot|missing|do we have|(?:are|is) there)\b/,
  /añad|agreg|escrib|adicion|escrev|ajout|écri|hinzu|schreib|добав|напиш|追加|書い|作成|添加|编写|补充|추가|작성/,
]);
const UPDATE = anyOf([
  /\b(?:updat(?:e|ed)|refresh|sync|adjust|rewrite|up.to.date)\b/,
  /actualiz|atualiz|à jour|aktualisier|aggiorn|обнов|更新|反映|업데이트|갱신|반영/,
]);
const RUN =
  /\b(?:(?:re-?)?run|ran|execute)\b|ejecut|execut|lance|ausführ|führe?\b|запус|実行|走らせ|回し|运行|跑|돌려|돌리|실행/;
const TESTS =
  /\b(?:tests?|specs|coverage|testes|pruebas?)\b(?![-_/]\d| (?:data|file|repo|user|account|page|plan|script))|тест|テスト|测试|테스트/;

/** The person decides when these happen. */
export const RELEASING = /\b(?:releas\w+|publish\w*|deploy\w*|ship|tag|v?\d+\.\d+\.\d+)\b|リリース|公開|发布|배포/i;

export const CHORES: Chore[] = [
  {
    name: 'changelog',
    note: 'Add a changelog entry with each change, without being asked.',
    words: [
      /\b(?:change ?log|changeset|release notes)\b(?!\/|[- ](?:page|component|link|generator|route))|変更履歴|チェンジログ|更新日志|변경 ?(?:로그|이력)/,
    ],
    file: /(?:^|\/)(?:CHANGELOG|CHANGES|NEWS|RELEASE.NOTES)(?:\.\w+)?$|^\.changeset\//i,
    beforeCommit: true,
    matches: ['put this in the changelog too', 'you forgot the changeset', 'añade una entrada al changelog'],
    rejects: ['show me the changelog', 'restyle the changelog page', "don't touch the changelog"],
  },
  {
    name: 'pr-description',
    note: "Keep the pull request's title and description current: update them whenever you push to it.",
    words: [
      anyOf([
        /\b(?:pr|mr|pull request)(?:'s)? (?:desc\w*|title|body|summary)\b/,
        /\b(?:description|descripción|descrição|title|body) (?:of|on|for|del?|do|de la) (?:the )?(?:pr|mr|pull request)\b/,
        /^update (?:the )?(?:pr|pull request)$|pr[- ]?(?:の|的)?(?:説明|本文|概要|描述|설명|본문|beschreibung)/,
      ]),
    ],
    command: /\bgh pr edit\b.*--(?:body|title)|\bglab mr update\b/,
    matches: ['refresh the PR description', 'PRの説明を更新してください'],
    rejects: ['read the PR description', 'open a PR'],
  },
  {
    name: 'docs',
    note: 'Update the README and the documentation that a change affects as part of that change, without being asked.',
    words: [
      /\b(?:readmes?|docs?|doku\w*|documenta\w+)\b|документац|ドキュメント|文档|문서/,
      anyOf([UPDATE, /\b(?:add|put|mention)\b.* (?:to|in) (?:the )?(?:readme|docs)|追記/]),
    ],
    file: /(?:^|\/)README[\w.-]*$/i,
    matches: ['bring the docs up to date', 'mention it in the README', 'README도 업데이트해줘'],
    rejects: ['read the docs first', 'what do the docs say?'],
  },
  {
    name: 'write-tests',
    note: 'Add tests for each feature and each bug fix as part of the work, without being asked.',
    words: [TESTS, WRITE],
    matches: ['please write a few tests for that', 'is there a test for the fix?', 'テストも追加してください'],
    rejects: ['delete the old tests', 'add a test account', 'create a bucket called test-2'],
  },
  {
    name: 'run-tests',
    note: 'Run the tests after a change, and see them pass before you call it done.',
    words: [TESTS, RUN],
    command: /\b(?:test|pytest|vitest|jest|rspec)\b/,
    beforeCommit: true,
    canFail: true,
    matches: ['did you run the tests?', '테스트 돌려줘'],
    rejects: ["don't run the tests", 'how do I run the tests?'],
  },
  {
    name: 'lint',
    note: 'Run the linter, the formatter and the type checker before you commit, and fix what they report.',
    words: [
      /\b(?:(?:es)?lint(?:er|ing)?|formatter|fmt|prettier|clippy|ruff|rubocop|type.?check\w*|mypy|tsc)\b|リント|린트/,
      anyOf([RUN, /\b(?:fix|address|pass(?:es)?|errors?|issues|warnings|fail\w*)\b|^lint$|修正|エラー|고쳐/]),
    ],
    command: /\b(?:lint|fmt|clippy|typecheck)\b/,
    beforeCommit: true,
    canFail: true,
    unless: /\b(?:ignore|suppress|silence|disable)\b/i,
    matches: ['run the linter too', 'lint is failing again', 'fix the typecheck errors'],
    rejects: ['add a lint rule for imports', 'skip the linter'],
  },
  {
    name: 'branch',
    note: 'Put each new piece of work on a branch of its own, not on the main branch.',
    words: [
      /\b(?:create|make|cut|start|use|check ?out|on|in|to|with|from) (?:an? |its own )?(?:new|feature|separate|fresh) (?:branch|worktree)\b|\b(?:create|make|cut) a branch\b|ブランチを(?:作|切)|新しいブランチ|新分支|새 브랜치/,
    ],
    matches: ['do that on a separate branch', 'ブランチを切ってください'],
    rejects: ['delete the feature branch', 'push the branch'],
  },
  {
    name: 'version',
    note: 'Bump the version along with a change that is to be released, without being asked.',
    words: [/\bbump (?:the )?(?:\w+ )?version(?: number)?(?: to \S+)?$|\bversion bump\b|バージョンを上げ|버전 올려/],
    unless: RELEASING,
    matches: ['bump the patch version'],
    rejects: ['bump the version of react'],
  },
  {
    name: 'fresh-base',
    note: 'Start new work from the latest main branch: update it before you branch.',
    words: [
      /\b(?:latest|up.to.date|updated|fresh) (?:origin\/)?(?:main|master|trunk|develop)\b(?!\.\w)/,
      /^(?!rebase|merge)/,
    ],
    matches: ['branch off the latest main', 'pull the latest master first'],
    rejects: ['rebase on the latest main', 'use the latest main.css'],
  },
  {
    name: 'file-issues',
    note: 'Offer to file an issue for work that you put off, and for a problem that you find outside the task.',
    words: [
      /^(?:create|file|log|raise|add) (?:an? )?(?:new )?(?:(?:github|gh|gitlab|linear|jira|follow-?up) )?(?:issue|ticket)(?: (?:for|about|in|on|with|to)\b|$)/,
    ],
    matches: ['file a ticket for that', 'create a follow-up issue'],
    rejects: ['add an issue template', 'fix the issue'],
  },
  {
    name: 'settle-issues',
    note: 'When a piece of work is merged, update or close the issues that it settles.',
    words: [
      /\b(?:updated?|closed?) (?:(?:the|all|any|open|related|linked|github|gh|linear|jira) )+(?:issues|tickets?)\b/,
    ],
    matches: ['did you close the linked tickets?', 'update the related issues'],
    rejects: ['look at the open issues'],
  },
  {
    name: 'review-replies',
    note: 'When you have dealt with a review comment, reply to it and resolve its thread.',
    words: [
      /\b(?:reply|respond|resolve)\b.*\bthreads?\b|\b(?:reply|respond)\b.*\b(?:comments?|reviewers?)\b|コメントに返信/,
    ],
    matches: ['reply to each review comment'],
    rejects: ['look at the review comments'],
  },
  {
    name: 'watch-ci',
    note: 'After you push, watch CI and fix what fails before you call the work done.',
    words: [
      /\b(?:watch|monitor|wait for|check) (?:on )?(?:the |that |if )?(?:ci|pipeline|(?:pr|github) (?:checks|actions))\b/,
    ],
    command: /\bgh (?:run watch|pr checks)\b/,
    matches: ['push and watch the CI'],
    rejects: ['add a CI job'],
  },
  {
    name: 'try-it',
    note: 'Try a change yourself in the running program before you report that it works.',
    words: [
      anyOf([
        /\b(?:test|verify|check|try)(?:ed)?\b.*\b(?:yourself|in (?:the|a) browser|(?:with|using|via) (?:playwright|chrome|curl))\b/,
        /^(?:did|have) (?:you|u) (?:actually |even )?(?:test|tri|try|verif)|動作確認/,
      ]),
    ],
    matches: ['check it in the browser', 'did you even try it?'],
    rejects: ['I tried it in the browser'],
  },
  {
    name: 'leftovers',
    note: 'Leave no dead or duplicated code behind: remove what your change made unused, and reuse what exists.',
    words: [
      /\b(?:dead|unused|leftover|duplicated?) (?:code|imports?|functions?|variables?|logic)\b|\bduplications?\b|不要なコード|死代码/,
      /\b(?:remove|delete|clean|reduce|avoid|any|check)\b|削除|删除/,
    ],
    matches: ['clean up the dead code', 'is there any duplicated logic left?'],
    rejects: ['remove the duplicate rows'],
  },
];

/** It names the thing for another purpose. */
const OTHER_PURPOSE =
  /^(?:show|read|look|see|open|print|list|explain|find|skip|ignore|disable|move|rename|revert|tell)\b/;
const REMOVES = /^(?:remove|delete|drop)\b/;

export function choreNamedIn(clause: string): Chore | undefined {
  const text = clause.toLowerCase();
  if (OTHER_PURPOSE.test(text)) return undefined;
  const chore = CHORES.find(({ words }) => words.every((pattern) => pattern.test(text)));
  return REMOVES.test(text) && chore?.name !== 'leftovers' ? undefined : chore;
}

/** Whether a clause asks for something to be made, kept current, run or used. */
export const asksToProvide = (clause: string): boolean => PROVIDES.test(clause.toLowerCase());
const PROVIDES = anyOf([WRITE, UPDATE, RUN, /^(?:use|using|prefer|follow|keep|log|file)\b/]);
