import { remembering } from '../../base/remembering.ts';
import { stem, wordsOf } from '../claims/vocabulary.ts';

// What a message is about, as a set of rough word roots. It needs no dictionary, so it works in any script.

/** Enough of a word to know it under another ending. */
const ROOT_LETTERS = 6;
const KOREAN_ROOT_SYLLABLES = 2;

const WORD =
  /(?<![\w-])--[a-z][a-z-]+|[\p{sc=Han}\p{sc=Thai}]+|[\p{sc=Katakana}ー]{2,}|\p{sc=Hangul}{2,}|(?:(?![\u0e00-\u0e7f\u3000-\ud7af])[\p{L}\p{M}\d])+/gu;
const WITHOUT_SPACES = /^[\p{sc=Han}\p{sc=Thai}]/u;
/** An address, the folders of a path, and a file's ending. */
const NOT_A_SUBJECT =
  /https?:\/\/\S+|(?:[\w.@~-]*\/)+(?=[\w.-]+\.\w)|\.(?:md|[jt]sx?|json|ya?ml|toml|go|py|rs)\b|'\w\w?\b/g;

function rootsOf(word: string): string[] {
  if (word.startsWith('--')) return [word];
  if (WITHOUT_SPACES.test(word) && word.length > 2) return [...word].slice(1).map((_, at) => word.slice(at, at + 2));
  if (/^[가-힣]/.test(word)) return [word.slice(0, KOREAN_ROOT_SYLLABLES)];
  return /^\d|^[a-z]$/.test(word) ? [] : [stem(word).slice(0, ROOT_LETTERS)];
}

const rootSet = (words: string): Set<string> => new Set([...wordsOf(words)].flatMap(rootsOf));

/** Words that any request may have. */
const EMPTY = rootSet(`
  an the this that these those it its them they their there here we us our you your ur me my he she is are was were be been
  being am do does did doing done dont don didn doesn isn can could would should shall will may might must have has had
  not no never always and or but so if then than as at by for from in into of on onto to with without about over up out
  off also too just only still again now well all any some each every more other same such very really please pls ok okay
  yes yeah thanks let lets what why how when where which who need want like think make sure go get give put add create
  write update use using keep set try see one new thing stuff way instead rather first last both yet already actually
  accordingly necessary needed remove delete drop stop avoid bother reason care forget remember take
  por favor el la los las un una de del en que con para también bitte der die das den ein eine und auch noch mit zu für
  le les des du et aussi une os da em um uma também пожалуйста не на
  追加 作成 変更 更新 内容 確認 お願 願 下 今回 必要 行 使 書 教 思 少 一下 请 帮我 添加 추가 작성 변경 해줘 해주 주세 그리 부탁
`);

/** The steps that move any piece of work along. The person decides when they happen, so they teach nothing. */
const ROUTINE = rootSet(`
  commit push merge pull pr request open stage rebase deploy ship land revert undo checkout switch main master origin
  remote branch git gh change continue proceed resume retry start finish next ahead work implement implementation fix
  resolve address handle apply plan phase step task option item issue problem bug error failure failing conflict review
  comment feedback suggestion finding check look show tell explain summarize summary investigate debug run rerun build
  file code everything rest remaining current latest good great nice perfect cool fine sound lgtm right two three
  ci action discuss help publish release 公開
  コミット プッシュ マージ ブランチ レビュー コードレビュー 修正 続 進 対応 実装 実行 指摘 提交 推送 合并 继续 修复 커밋 푸시 머지 계속 진행 수정
`);

const rootsIn = remembering(rootsOf);

export function subjectsOf(text: string): string[] {
  const words = text.normalize('NFKC').toLowerCase().replace(NOT_A_SUBJECT, ' ').match(WORD) ?? [];
  return [...new Set(words.flatMap(rootsIn))].filter((root) => !EMPTY.has(root));
}

export const isRoutine = (subject: string): boolean => ROUTINE.has(subject);
