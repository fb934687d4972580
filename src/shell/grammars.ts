/** How a program, or one of its subcommands, spells its arguments. Each list has spaces between its items. */
export interface Grammar {
  /** The options that take a value. */
  valued?: string;
  /** Other spellings, as `alias=name`. A name may be several options, joined by `+`. */
  aliases?: string;
  /** No other option takes a value. */
  complete?: true;
  /** It has no subcommands, so the order of its operands says nothing. */
  flat?: true;
  /** `-name` is one option, not four. */
  longOptions?: true;
  /** It hands what follows `--` to a script, as options. */
  passesOn?: true;
}

const all = (names: string, meaning: string): string => names.replace(/\S+/g, `$&=${meaning}`);

const PACKAGES = '-g=--global -D=--save-dev -E=--save-exact -f=--force';
const FORCE = '-f=--force';
const BRANCHES = `${FORCE} -d=--delete -D=--delete+--force -M=-m+--force -l=--list`;
const NPM_VERBS = [
  all('i in ins inst insta instal isnt isnta isntal isntall add it install-test', 'install'),
  all('un rm r remove unlink', 'uninstall'),
  all('up upgrade udpate', 'update'),
  all('run-script rum urn', 'run'),
  all('clean-install ic install-clean', 'ci'),
  't=test tst=test x=exec ln=link',
].join(' ');

/** By program, or by program and subcommand. Several that are alike have commas between them. */
const TABLE: Record<string, Grammar> = {
  npm: {
    valued: '--prefix -C --workspace -w --registry --loglevel --cache --userconfig --tag --omit --include --location',
    aliases: `${NPM_VERBS} -C=--prefix -w=--workspace ${PACKAGES}`,
    passesOn: true,
  },
  pnpm: {
    valued: '-C --dir --filter -F --reporter --loglevel',
    aliases: `i=install ${all('rm un uninstall', 'remove')} up=update upgrade=update t=test run-script=run -C=--dir -F=--filter -r=--recursive ${PACKAGES}`,
    complete: true,
    passesOn: true,
  },
  yarn: { valued: '--cwd --registry', aliases: '-D=--dev', passesOn: true },
  bun: { valued: '--cwd --filter', aliases: `i=install a=add rm=remove ${PACKAGES}`, passesOn: true },
  pip: {
    valued: '-r --requirement -i --index-url --python --proxy --cache-dir --log',
    aliases: '-U=--upgrade -r=--requirement -e=--editable -i=--index-url',
  },
  cargo: {
    valued: '--manifest-path -p --package -C -Z',
    aliases: 'b=build c=check t=test r=run rm=remove -p=--package',
  },
  pytest: { valued: '-k -m -n --tb --maxfail --color --timeout' },
  mise: { valued: '-C --cd', aliases: 'r=run x=exec' },
  git: {
    valued: '-C -c --git-dir --work-tree --namespace --config-env',
    aliases: 'co=checkout ci=commit br=branch stage=add',
    complete: true,
  },
  'git push': { valued: '-o --push-option --repo', aliases: `${FORCE} -d=--delete -u=--set-upstream -n=--dry-run` },
  'git commit': {
    valued: '-m --message -F --file -C -c --author --date --trailer',
    aliases: '-n=--no-verify -a=--all -m=--message -F=--file -s=--signoff -S=--gpg-sign',
  },
  'git add': { aliases: `${FORCE} -A=--all -u=--update -p=--patch` },
  'git branch': { aliases: BRANCHES },
  'git tag': { valued: '-m --message', aliases: BRANCHES },
  'git stash, git merge': {
    valued: '-m --message -X --strategy-option',
    aliases: '-m=--message -u=--include-untracked -X=--strategy-option',
  },
  'git rebase': { aliases: '-i=--interactive' },
  'git checkout, git switch, git clean, git rm, git worktree': { aliases: `${FORCE} -n=--dry-run` },
  'docker, podman': { valued: '-H --host --context --config --log-level', aliases: `${FORCE} -a=--all` },
  'docker compose': {
    valued: '-f --file -p --project-name --profile --env-file',
    aliases: '-f=--file -v=--volumes -d=--detach',
  },
  'kubectl, helm': {
    valued: '-n --namespace --context --kubeconfig -f -l -o',
    aliases: '-n=--namespace -A=--all-namespaces',
  },
  gh: { valued: '-R --repo -t --title -b --body', aliases: '-R=--repo' },
  'gh pr create, gh pr edit, gh issue create': {
    valued: '-R --repo -t --title -b --body -F --body-file -a --assignee -B --base -H --head -l --label -r --reviewer',
    aliases:
      '-R=--repo -t=--title -b=--body -F=--body-file -a=--assignee -B=--base -H=--head -l=--label -r=--reviewer -d=--draft',
  },
  'gh pr merge': {
    valued: '-R --repo -t --subject -b --body',
    aliases: '-R=--repo -s=--squash -m=--merge -r=--rebase -d=--delete-branch',
  },
  make: { valued: '-C -f --directory --file', flat: true },
  'rm, cp, mv, chmod, chown': { aliases: `${FORCE} -r=--recursive -R=--recursive`, flat: true, complete: true },
  sed: { valued: '-e -f', aliases: '-i=--in-place', flat: true },
  curl: { valued: '-X --request -H -d -o -u', aliases: '-X=--request -k=--insecure', flat: true },
  find: { longOptions: true, flat: true },
  'terraform, tofu, go, java, gcc, clang, ffmpeg, openssl, xcodebuild': { longOptions: true },
  'cat, kill, pkill, killall, touch, dd, mvn, mvnw, gradle, gradlew, rake': { flat: true },
};

const GRAMMARS = new Map(
  Object.entries(TABLE).flatMap(([names, grammar]) => names.split(', ').map((name) => [name, grammar] as const)),
);

export const grammarOf = (name: string): Grammar | undefined => GRAMMARS.get(name);

export const isValued = ({ valued }: Grammar, option: string): boolean => ` ${valued} `.includes(` ${option} `);

export const takesValue = (program: string, option: string): boolean => isValued(grammarOf(program) ?? {}, option);

/** The usual names for a subcommand or an option. */
export function meaningsOf({ aliases = '' }: Grammar, word: string): string[] {
  const at = ` ${aliases}`.indexOf(` ${word}=`);
  if (at < 0) return [word];
  const [meanings = ''] = aliases.slice(at + word.length + 1).split(' ', 1);
  return meanings.split('+');
}
