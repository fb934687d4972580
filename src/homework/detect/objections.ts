import { anyOf } from '../../base/text.ts';
import { ownWords, sentenceAround } from './prose.ts';

// How people tell an agent that it got something wrong. A cue is a way of speaking, never a topic.

/** What came just before the message. */
export interface Setting {
  /** The agent asked a question, so "no" may be only its answer. */
  answering: boolean;
  /** The person stopped the agent, or spoke while it worked. */
  cuttingIn: boolean;
  /** The agent has done or said something in this session. */
  agentActed: boolean;
}

export interface Objection {
  /** The person says that they have said it before. */
  repeated: boolean;
  sentence: string;
}

/** The start of a clause, after any filler. */
const START = String.raw`(?:^|[.!?;:,\n—–]\s*|\s-\s)(?:(?:ok(?:ay)?|hm+|um+|uh+|ugh+|oh|ah|again|wait|no|nope|but|and|so|well|hey|actually|sorry|please|pls|dude|now|also|just|i think|looks like|seems like)[,.!\s]+)*`;
const YOU = String.raw`(?<!\b(?:if|when|whenever|once|unless|until|before|case|sure|whether|can|could|would|will|do|have|thank|that|what|file|files|code|one) )\b(?:you|u|yuo|yu)(?:'?ve| have| had)?(?: (?:just|also|still|completely|totally|accidentally|literally|clearly|only|already|even|again|apparently|somehow|now))*`;
const NEUTRAL_VERB = String.raw`(?:need|proceed|mention|suggest|propos|recommend|ask|explain|describ|list|show|not|point|flagg|rais|identifi|offer|want|fix|solv|nail|sav|help|finish|complet|start|stopp|work|talk|referr|review|look|earn|convinc)(?:ed)?\b|made (?:a (?:good|fair)|my)`;
const PRAISE = String.raw`\b(?:thanks?|thx|great|nice|perfect|good (?:job|work|call|catch)|well done|exactly|love|(?:do|apply) the same)\b`;
const cue = (source: string): RegExp => new RegExp(source);

const SAID_BEFORE = anyOf(
  [
    /(?<!\b(?:what|that|which|one) )\bi(?:'ve| have)? (?:already |just |literally |explicitly |specifically |clearly )*told you\b|\b(?:as|like) i (?:already )?said\b(?=.*\b(?:not|don't|never|stop)\b)/,
    /\bi(?:'ve| have)? (?:already|explicitly|specifically|literally|just) (?:said|asked)\b|\bhow many times (?:do|have|did|must) i\b|\bdidn't i (?:say|tell|ask)/,
    /\b(?:second|third|fourth|2nd|3rd|nth|last) time (?:i(?:'m| am|'ve| have)? (?:tell|told|say|said|ask)|you(?:'ve| have)\b|now\b|today\b)|\bfor the (?:second|third|last|nth) time\b/,
    cue(
      `${YOU} (?:keep|kept) \\w+ing\\b|${YOU} (?:did it|\\w+ed [^.!?\\n]{0,50}) again\\b|\\byou(?:'re| are) (?:still \\w+ing|doing it again)`,
    ),
    /몇 ?번(?:을|이나|째)? ?(?:말|얘기)|(?:말|얘기)?했잖|라고 했(?:는데|지)|랬잖|라니까|말랬|또 [^.\n]{0,20}(?:했|썼|넣었|빠졌|지웠|바꿨|났)(?:네|어|잖)|자꾸 [^.\n]{0,20}(?:하네|하지|하는|해)/,
    /言った(?:よね|でしょ|はず|のに)|何度(?:も|言)|我(?:都|已经|不是)?说(?:过|了)|\b(?:ya )?te (?:lo )?(?:dije|he dicho)|\bje t'ai (?:déjà )?dit|\bich ha(?:be?|tte) (?:dir )?(?:doch|schon) gesagt|я же (?:говорил|сказал|просил)/,
  ],
  'i',
);

/** The agent is blamed, in so many words. */
const BLAME = anyOf(
  [
    cue(
      `${YOU} (?:broke|broken|forgot(?:ten)?|missed|ignored|misunderstood|misread|misspel\\w+|overwr[io]t\\w+|wiped|clobbered|messed|screwed|ruined|skipped|lied|hallucinated|invented|introduced|duplicated|swallowed|hard-?coded|made (?:\\w+ )?up|made (?:a|the same) mistake|made (?:it|things) worse|left (?:out|in|a|an|the|some)|mixed|confused|got (?:\\w+ ){1,3}(?:wrong|backwards))\\b`,
    ),
    cue(
      `${YOU} (?:did ?n[o']?t|have ?n[o']?t|never|failed to|should ?n[o']?t have|should(?:'ve| have) (?!access|a |the |it )|were ?n[o']?t (?:supposed|meant|asked)|were (?:supposed|meant|told|asked) to)`,
    ),
    // People seldom tell an agent what it has done except to object. Praise and reports of speech are the exceptions.
    cue(
      `(?:${START}| and )${YOU} (?!${NEUTRAL_VERB})(?:\\w{2,}ed|put|wrote|ran|sent|took|threw|made|lost|hid(?:den)?|set|cut|chose|gave|went|kept)\\b(?![^.!?\\n]*\\?|[^\\n]*${PRAISE})`,
    ),
    /\bnot\b[^.!?\n]{0,40}\b(?:like|as) you (?:said|claimed|thought|assumed)|\b(?:was|is|were)(?:n'?t| not) (?:part of the (?:task|request|plan|ticket)|asked for|requested|in scope)/,
    /\byou (?:said|claimed|told me|reported)\b[^\n]{0,140}(?:\b(?:but|yet|not|however|still|fail\w*)\b|n't\b)/,
    /\byou(?:'re| are| were) (?:wrong|mistaken|incorrect|not (?:correct|right|listening|following|reading|supposed)|over-?(?:complicat|engineer|think)|making (?:\w+ )?up|guessing|confusing|ignoring|missing the|going (?:in circles|off|down)|(?:\w+ing )?(?:in |on |at )?the wrong)/,
    /\bwhy (?:the \w+ |on earth )?(?:did(?:n't)?|are(?:n't)?|would|were|have(?:n't)?|do) (?:you|u) (?!think|say|recommend|suggest|prefer|choose|pick|need|want|believe|go with)|\bwho (?:told|asked|said) you\b|\bnobody (?:asked|told)|\bwhat (?:the \w+ )?(?:are you doing|have you done)/,
    /\byour (?:last |latest |previous |recent |new )?[\w-]+ (?:just )?(?:broke|breaks|caused|introduced|removed|deleted|made (?:it|things)|does ?n[o']?t|did ?n[o']?t|is (?:wrong|broken|incorrect|not)|was (?:wrong|incorrect)|fails|crashes)/,
    /\b(?:gone|broken?|fail\w*|crash\w*|missing|lost|stopped)\b[^.!?\n]{0,50}\b(?:since|after|because) (?:you|your)\b|\b(?:since|after) (?:you|your)\b[^.!?\n]{0,70}\b(?:gone|broke|broken|fails|failing|crash\w*|no longer|stopped)\b/,
    /\bnot what i (?:\w+ )?(?:asked|meant|wanted|said|want|need|had in mind)|\bi (?:did ?n[o']?t|never) (?:ask|tell you|say|want you|approve|mean for you)|\bi (?:only |just )?asked (?:you )?(?:for|to)\b[^.!?\n]{0,100}(?:\b(?:not|but|only)\b|\.\s*(?:you|this|why))|\bi only (?:asked|wanted)\b/,
    cue(`${START}i said\\b(?! (?:that|this|earlier|it) )`),
    /왜 [^.\n]{0,40}(?:했어|했냐|했니|한 ?거야|바꿨|지웠|삭제했|건드렸|건드려|넣었|만들었|썼|뺐|올렸|고쳤|하는 ?거야)|(?:네|니|너)가 [^.\n]{0,40}(?:깨|망가|지웠|날아|날려|틀|잘못|안 ?(?:돼|되))|누가 [^.\n]{0,30}(?:하래|라고 했|래\?)|(?:하|지우|바꾸|[가-힣])면 어떡|(?:시킨|요청한|부탁한|말한) ?(?:적 ?없|게 아니|건 [^.\n]{0,20}아니)|[가-힣]잖아/,
    /(?:なんで|なぜ|どうして)[^。\n]{0,30}(?:した|消した|変えた)(?:の|ん)|勝手に|頼んで(?:い)?ない|你(?:为什么|怎么)[^。\n]{0,20}(?:删|改|又)|你(?:搞|弄|改|写|理解)(?:错|坏)|你(?:忘|漏)了|谁让你|我没(?:有)?让你/,
    /\bno (?:es (?:eso )?lo que|te) (?:te )?(?:he )?ped|por qué (?:has|borraste|cambiaste|eliminaste)|\b(?:rompiste|borraste|olvidaste|te equivocaste)\b|\bdu hast [^.\n]{0,60}(?:vergessen|kaputt|gelöscht|falsch|ungefragt|schon wieder)|\bwarum hast du\b|\btu as (?:oublié|cassé|supprimé)|pas ce que j'ai demandé|\bpourquoi (?:as-tu|tu as)|você (?:quebrou|esqueceu|apagou)|não (?:foi|é) (?:isso|o) que eu pedi|ты (?:сломал|забыл|удалил)|зачем ты/,
  ],
  'i',
);

/** The agent's work is rejected. These make sense only once it has done some. */
const REJECTION = anyOf(
  [
    cue(
      `${START}(?:that|this|it)(?:'?s| is| was)(?: (?:still|just|completely|totally|all|plain|also|simply))* (?:wrong|incorrect|backwards|the (?:wrong|opposite)|not (?:right|correct|true|it\\b|quite|how|what|where|the (?:right|one|same|point|issue|problem|fix|bug|file)|a fix|fixed)|worse|overkill|(?:way|far) too)`,
    ),
    cue(`${START}(?:that|this) is ?n't (?:right|correct|true|what|how|where|the (?:right|one))`),
    cue(
      `${START}(?:wrong(?: \\w+){0,2}(?:[,.!:;—–-]|$| -)|incorrect\\b|not (?:that|this|those|these|there|like (?:that|this)|quite)\\b(?! (?:i|it|we|time|important|bad|big)\\b)|the other (?:one|way)\\b)`,
    ),
    cue(
      `${START}(?:revert|undo|roll back) (?:that|this|it|those|these|them|your|what you|all (?:of )?(?:that|this)|everything|the last (?:change|edit))\\b(?! (?:commit|migration|pr|release))|\\b(?:put|change|switch|bring|add|move) (?:it|that|them|those|this) back\\b`,
    ),
    /(?<!\b(?:if|whether|unless|when|is|are|does|do) (?:\w+ ){1,3})\bstill (?:(?:is |are )?(?:fail(?:s|ing)?|broken|wrong|crash(?:es|ing)|red|happen(?:s|ing)|throw(?:s|ing)|errors?|erroring|hang(?:s|ing))\b|(?:does|do|is|are|wo|ca)n'?t (?:work|compile|build|pass|load|start|run|show)|not (?:work|fixed|right|pass|compil|show)|(?:get(?:ting)?|see(?:ing)?) (?:the same|this|that|an? ) ?(?:error|issue|problem|failure))/,
    cue(
      `${START}(?:(?:that|this|it|the fix) (?:did ?n[o']?t|does ?n[o']?t) (?:work|fix|help|compile|do it|solve)|(?:that|this) (?:broke|made it worse)|(?:exact |the )?same (?:error|problem|issue|failure)(?: again| as before|[.,!]|$)|nothing (?:has )?changed|(?:the )?tests? (?:did|do) ?n[o']?t (?:actually )?pass|now (?:it|the [\\w ]{1,20}?)(?:'s| is| are)? (?:broken|fails|failing|crashes|does ?n't|won't))`,
    ),
    cue(
      `${START}(?:that|this) (?:\\w+ )?(?:function|method|flag|option|api|file|package|endpoint|field|parameter|module|command|library) does ?n[o']?t (?:even )?exist|\\bthere(?:'s| is) no such (?!file)`,
    ),
    cue(
      `${START}(?:stop|quit) (?!(?:the|a|all|and|this|that|it|using the|everything|anything|logging|polling)\\b)\\w+ing\\b|^(?:stop|whoa)[.!,]+\\s*\\w`,
    ),
    /(?<!\b(?:if|whether|when|what|something|anything|nothing|unless|why|that's not)\b[^.!?\n]{0,30})\b(?:is|are|was|'s|seems|looks) (?:still |all |just )?(?:wrong|incorrect|not (?:correct|right))\b(?! with| now)(?![^.!?\n]*\?)/,
    /(?<!\b(?:if|when|whether|users?|someone|i|we)\b[^.!?\n]{0,40})\bthe wrong (?:file|folder|dir\w*|branch|base|repo\w*|place|one|version|function|test|package|thing|approach)\b/,
    /\bi don'?t think (?:that|this|it)(?:'s| is) (?:right|correct|true|what|it\b)|\bdoes(?:n'?t| not) (?:sound|look|seem) (?:right|correct)|\bput (?:the|my|our) [\w ]{1,30} back\b|\b(?:re-?read|read) (?:the|my|it|what)[\w ]{0,20} again\b/,
    /날려 ?(?:먹|버)|날렸|망가[뜨졌]|망쳤|깨뜨|지워 ?버렸|(?:멋|맘|마음)대로 [^.\n]{0,24}(?:했|하지|바꾸|바꿨|지우|지웠)|(?:묻|물어보)지도 않고|시키지도 않/,
    /그게 아니|그거 (?:말고|아니)|그런 (?:뜻|말)이? ?아니|틀렸|잘못 ?(?:됐|되었|했|고쳤|이해|짚|수정|건드)|엉뚱한|원래대로|되돌려|원복|(?:아직도?|여전히|그래도) [^.\n]{0,24}(?:안 ?(?:돼|되|됨)|실패|에러|오류|깨|똑같)|빠뜨렸|빼먹|빠졌(?:어|네|는데)|고쳐지지 않|안 고쳐/,
    /違います|違う[よ、。！]|そうじゃな|間違って(?:る|い)|元に戻して|直って(?:い)?(?:ない|ません)|不对|不是这(?:个|样)|改回(?:去|来)|还是(?:不行|报错|失败)|\b(?:eso )?está mal\b|\beso no es\b|\bsigue (?:fallando|sin funcionar)|\bdas (?:ist falsch|stimmt nicht)|immer noch (?:nicht|kaputt)|\bc'est faux|\bce n'est pas ça|toujours pas|está errado|неправильно|не то\b/,
  ],
  'i',
);

const OPENS_WITH_NO =
  /^(?:(?:hm+|ugh+|wait|uh+|um+|oh)[,.!\s]+)?(?:(?:no+|nope|nah|nein|non|não|нет)(?:[\s,]+no+)*\s*[,.!;:—–-]+\s*|no (?=(?:don't|do not|i meant?|that's|use|not|you)\b)|아니(?:야|요|지|아니)?[,.! ]+|아냐[,.! ]+|(?:いや|不是?|不要)[、，,])(?=\S)/i;
/** After "no", these decline an offer or pass on news; they do not object. */
const MERE_REPLY =
  /^(?:th(?:anks|ank you|x)|(?:we|i|that|it|this)(?:'re|'m|'s| are| am| is)? (?:all |looks? |totally )?(?:good|fine|ok|okay|done|set|all|it|enough|perfect|great|right|correct|everything)\b|no (?:need|worries|problem|rush)|not (?:yet|now|today|needed|necessary|really)|never ?mind|nothing|all good|leave it|go ahead|carry on|keep going|continue|you(?:'re| are| were) right|my (?:bad|mistake)|i(?:'ll| will| haven't| don't (?:think|know|have|need)| was)|gracias|merci|danke|괜찮|됐|고마)/i;
/** The person corrects themselves. */
const OWN_SLIP =
  /\b(?:my (?:bad|mistake|fault)|i was wrong|i (?:gave|sent|pasted|told) you the wrong|i misspoke|wrong (?:chat|window|tab|terminal)|not your fault)\b|(?:내|제)가 (?:잘못|틀|착각)|내 실수/i;
/** Said while stopping the agent, these are enough. */
const REDIRECT = cue(
  `${START}(?:don'?t(?! (?:worry|forget|know))|do not|never(?! ?mind)|stop|you (?:can'?t|shouldn'?t))\\b|^(?:use|run|in|the) [^.?\\n]{1,40}(?:, not \\w| instead\\b)|지 ?마|말고`,
);
const I_MEANT = cue(`${START}i meant\\b`);

/** Only the start of a long message is the person speaking; the rest is usually pasted. */
const SPOKEN_CHARACTERS = 700;
/** From here on, the message reports what somebody else said. */
const HANDS_OVER =
  /\b(?:feedback|review|comments?|wrote|says|said|e-?mail|message|log|output|error|ticket|issue|report)\b[^\n:]{0,40}:\s*\n|^\s*(?:⏺|❯|\$ |at \S+ \()/im;

export function objectionIn(text: string, { answering, cuttingIn, agentActed }: Setting): Objection | null {
  const head = ownWords(text.slice(0, SPOKEN_CHARACTERS)).replace(/`[^`\n]*`/g, (code) => 'x'.repeat(code.length));
  const pasted = HANDS_OVER.exec(head);
  const words = (pasted ? head.slice(0, pasted.index + pasted[0].length) : head).toLowerCase();
  if (OWN_SLIP.test(words)) return null;

  const repeated = SAID_BEFORE.exec(words);
  const no = OPENS_WITH_NO.exec(words);
  const found =
    repeated ??
    BLAME.exec(words) ??
    (agentActed ? (REJECTION.exec(words) ?? I_MEANT.exec(words)) : null) ??
    (no && !answering && !MERE_REPLY.test(words.slice(no[0].length)) ? no : null) ??
    (cuttingIn ? REDIRECT.exec(words) : null);
  if (!found) return null;
  return {
    repeated: repeated !== null,
    sentence: text.length <= 200 ? text : sentenceAround(text, found.index + found[0].length - 1),
  };
}
