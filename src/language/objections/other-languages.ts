import type { ComplaintCue } from './meanings.ts';

export const KOREAN: ComplaintCue[] = [
  {
    name: 'told-you',
    means: 'repeats',
    patterns: [/몇 ?번(?:을|이나|째)? ?(?:말|얘기)|(?:말|얘기)했잖|라고 했(?:는데|지|잖)|랬잖|랬는데|라니까|말랬/],
    matches: ['쓰지 말라고 했잖아'],
  },
  {
    name: 'you-did',
    means: 'blames',
    patterns: [
      /왜 .{0,40}(?:했어|했냐|했니|한 ?거야|바꿨|지웠|삭제했|건드렸|건드려|넣었|만들었|썼|뺐|올렸|고쳤|하는 ?거야)/,
      /또 .{0,20}(?:했|썼|넣었|빠졌|지웠|바꿨|났)(?:네|어|잖)|자꾸 .{0,20}(?:하네|하지|하는|해)/,
      /면 어떡(?:해|하냐|합니까)|[가-힣]잖아|지어내|(?:했|한|된|친)다(?:더니|며|면서)|[가-힣]놨네/,
      /날려 ?(?:먹|버)|망쳤|깨뜨|지워 ?버렸/,
    ],
    matches: ['왜 테스트를 지웠어?'],
  },
  {
    name: 'not-asked-for',
    means: 'blames',
    patterns: [
      /누가 .{0,30}(?:하래|라고 했|래\?)|(?:시킨|요청한|부탁한|말한|원한) ?(?:적 ?없|게 아니|건 .{0,20}아니)/,
      /(?:멋|맘|마음)대로 .{0,24}(?:했|하지|바꾸|바꿨|지우|지웠)|(?:묻|물어보)지도 않고|시키지도 않/,
    ],
    matches: ['그런 거 시킨 적 없어'],
  },
  {
    name: 'that-is-wrong',
    means: 'rejects',
    patterns: [
      /그게 아니|그거 (?:말고|아니)|거기(?:가)? (?:말고|아니)|그런 (?:뜻|말)이? ?아니|그런 \S+ 없/,
      /틀렸|잘못 ?(?:됐|되었|했|고쳤|이해|짚|수정|건드)|엉뚱한|빠뜨렸|빼먹|빠졌(?:어|네|는데)/,
      /(?:아직도?|여전히|그래도) .{0,24}(?:안 ?(?:돼|되|됨)|실패|에러|오류|깨|똑같|그대로)|고쳐지지 않|안 고쳐/,
      /원래대로|원복|(?:그거|방금 .{0,20}) ?되돌려/,
    ],
    matches: ['그게 아니야', '아직도 안 돼'],
  },
  {
    name: 'your-work',
    means: 'work',
    patterns: [
      /(?:네|니|너)가 |방금|아까 (?:그|한|짠|만든|고친)|(?:고친|바꾼|만든|짜 ?준|만들어 ?준|알려 ?준) /,
      /(?:수정|변경|추가|작성|리팩터링|리팩토링)(?:한|하신|해 ?준|하고 나서)/,
    ],
    matches: ['방금 고친 함수'],
  },
  {
    name: 'fault',
    means: 'fault',
    patterns: [
      /안 ?(?:돼|되|됨|맞|나와|나오)|깨[졌져지]|망가|에러|오류|실패|느려/,
      /사라[졌져]|없어[졌져]|날아갔|틀[렸린려]|잘못|이상해|아니[야에고]|빠[졌져]/,
    ],
    matches: ['화면이 깨졌어'],
  },
  { name: 'why', means: 'challenges', patterns: [/(?:^| )왜 |지 ?마|아직도|여전히/], matches: ['이건 왜 필요해?'] },
  { name: 'negates', means: 'differs', patterns: [/아니|말고|없|않|(?:^| )안 |너무/], matches: ['정렬이 되지 않아'] },
];

export const JAPANESE_AND_CHINESE: ComplaintCue[] = [
  {
    name: 'told-you',
    means: 'repeats',
    patterns: [/言った(?:よね|でしょ|はず|のに)|言いましたよね|何度も?言/, /我(?:都|已经|不是)说(?:过|了)|我说过/],
    matches: ['使わないでと言ったはず', '我已经说过了'],
  },
  {
    name: 'you-did',
    means: 'blames',
    patterns: [
      /(?:なんで|なぜ|どうして).{0,30}(?:した|消した|変えた)(?:の|ん)|勝手に|頼んで(?:い)?(?:ない|ません)/,
      /你(?:为什么|怎么).{0,20}(?:删|改|又)|你(?:搞|弄|改|写|理解)(?:错|坏)|你(?:忘|漏)了|谁让你|我没(?:有)?让你/,
    ],
    matches: ['なぜ消したの', '谁让你改的'],
  },
  {
    name: 'that-is-wrong',
    means: 'rejects',
    patterns: [
      /違います|違う[よ、。！]|そうじゃな|そうではな|間違[っえ]て(?:る|い(?!まし))|元に戻して|直って(?:い)?(?:ない|ません)/,
      /不对|不是这(?:个|样)|改回(?:去|来)|还是(?:不行|报错|失败)/,
    ],
    matches: ['場所が間違っています', '还是报错'],
    rejects: ['私が間違えていました'],
  },
  {
    name: 'your-work',
    means: 'work',
    patterns: [/さっきの|今の(?:変更|修正)|その(?:変更|修正)/, /你(?:刚|的|把|改|写)|刚才/],
    matches: ['さっきの修正', '你刚写的函数'],
  },
  {
    name: 'fault',
    means: 'fault',
    patterns: [/壊れ|動かな|エラー|消え|なった|落ち/, /错|坏|删|没了|不[能行见]|失败/],
    matches: ['画面が壊れた', '构建失败'],
  },
  {
    name: 'why-or-not-done',
    means: 'challenges',
    patterns: [
      /^(?:なぜ|なんで|どうして)|てい?(?:ません(?!か)|ないよう|ないです)|ないで(?:ください|。|$)|やめて|不要です|ではなく|じゃなく/,
      /(?:すぎ|過ぎ)(?:る|ます|だ|です)|にくい|おかしい/,
      /为什么|怎么还|还是没|不要|不应该/,
    ],
    matches: ['ボタンが反映されていません', '为什么有两个'],
    rejects: ['漏れていませんか？'],
  },
  {
    name: 'negates',
    means: 'differs',
    patterns: [/ません|ない|ですが|ますが|問題/, /不|没|但是/],
    matches: ['必要がないと思います', '这里没有排序'],
  },
];

/** Spanish, Portuguese, French, German and Russian. These see the filler too, since "no" is a word that matters. */
export const EUROPEAN: ComplaintCue[] = [
  {
    name: 'told-you',
    means: 'repeats',
    patterns: [
      /\bte (?:lo )?(?:dije|he dicho)|\beu já (?:te )?(?:disse|falei)|\bje t'ai (?:déjà )?dit/,
      /\bich ha(?:be?|tte) (?:dir )?(?:doch|schon) gesagt|я же (?:говорил|сказал|просил)/,
    ],
    matches: ['ya te lo dije', 'ich habe doch gesagt'],
  },
  {
    name: 'you-did',
    means: 'blames',
    patterns: [
      /\bno (?:es (?:eso )?lo que|te) (?:te )?(?:he )?ped|por qué (?:has|borraste|cambiaste|eliminaste)/,
      /\b(?:rompiste|borraste|olvidaste|equivocaste)\b/,
      /você (?:quebrou|esqueceu|apagou)|não (?:foi|é) (?:isso|o) que eu pedi/,
      /\btu as (?:oublié|cassé|supprimé)|pas ce que j'ai demandé|\bpourquoi (?:as-tu|tu as)/,
      /\bwarum hast du\b|ты (?:сломал|забыл|удалил)|зачем ты/,
    ],
    matches: ['no es lo que te pedí', 'tu as oublié le test'],
  },
  {
    name: 'that-is-wrong',
    means: 'rejects',
    patterns: [
      /está (?:mal\b|errado)|\beso no es\b|\bsigue (?:fallando|sin func|dando)|\bcontinua (?:dando|quebr|falh)/,
      /\bc'est faux|\bce n'est pas ça|toujours pas/,
      /\bdas (?:ist falsch|stimmt (?:so )?nicht)|immer noch (?:nicht|kaputt)|неправильно/,
    ],
    matches: ['sigue fallando', 'das stimmt so nicht'],
  },
  {
    name: 'your-work',
    means: 'work',
    patterns: [
      /\b(?:tu (?:cambio|arreglo|código)|acabas de|sua (?:corre|altera|mudan))/,
      /\b(?:tu (?:as|viens)|ta modif|ton (?:code|correctif|changement))|\b(?:du hast|hast du|deine?[mnr]?)|твой|твоя/,
    ],
    matches: ['deine Änderung'],
  },
  {
    name: 'fault',
    means: 'fault',
    patterns: [
      /\b(?:romp|falla|falta|quebr)|não|\bno (?:funciona|compila)|\b(?:pas\b|manque|cass)/,
      /\b(?:nicht|kaputt|falsch|vergessen|gelöscht|vertauscht|ungefragt|wieder)|сломал|не работает/,
    ],
    matches: ['no compila'],
    rejects: ['the tests pass'],
  },
  {
    name: 'why',
    means: 'challenges',
    patterns: [/^¿?(?:(?:pero|mas|mais|aber|а) )?(?:por qu[eéê]|pourquoi|warum|wieso|почему|зачем) /],
    matches: ['¿por qué hay dos?'],
  },
  {
    name: 'negates',
    means: 'differs',
    patterns: [/\b(?:não|en vez de|pas|au lieu|nicht|keine?|statt)\b|(?:^| )(?:не|нет|вместо) /],
    matches: ['das sortiert nicht'],
  },
];
