import { anyOf } from '../../base/text.ts';
import type { Complaints } from './meanings.ts';

export const KOREAN: Complaints = {
  repeats:
    /몇 ?번(?:을|이나|째)? ?(?:말|얘기)|(?:말|얘기)?했잖|라고 했(?:는데|지)|랬잖|랬는데|라니까|말랬|또 .{0,20}(?:했|썼|넣었|빠졌|지웠|바꿨|났)(?:네|어|잖)|자꾸 .{0,20}(?:하네|하지|하는|해)/,
  blames: anyOf([
    /왜 .{0,40}(?:했어|했냐|했니|한 ?거야|바꿨|지웠|삭제했|건드렸|건드려|넣었|만들었|썼|뺐|올렸|고쳤|하는 ?거야)|누가 .{0,30}(?:하래|라고 했|래\?)/,
    /면 어떡(?:해|하냐|합니까)|(?:시킨|요청한|부탁한|말한|원한) ?(?:적 ?없|게 아니|건 .{0,20}아니)|[가-힣]잖아|지어내|(?:했|한|된|친)다(?:더니|며|면서)|[가-힣]놨네/,
    /날려 ?(?:먹|버)|망쳤|깨뜨|지워 ?버렸|(?:멋|맘|마음)대로 .{0,24}(?:했|하지|바꾸|바꿨|지우|지웠)|(?:묻|물어보)지도 않고|시키지도 않/,
  ]),
  rejects: anyOf([
    /그게 아니|그거 (?:말고|아니)|거기(?:가)? (?:말고|아니)|그런 (?:뜻|말)이? ?아니|그런 \S+ 없|틀렸|잘못 ?(?:됐|되었|했|고쳤|이해|짚|수정|건드)|엉뚱한|원래대로|원복/,
    /(?:아직도?|여전히|그래도) .{0,24}(?:안 ?(?:돼|되|됨)|실패|에러|오류|깨|똑같|그대로)|빠뜨렸|빼먹|빠졌(?:어|네|는데)|고쳐지지 않|안 고쳐|(?:그거|방금 .{0,20}) ?되돌려/,
  ]),
  work: /(?:네|니|너)가 |방금|아까 (?:그|한|짠|만든|고친)|(?:수정|변경|추가|작성|리팩터링|리팩토링)(?:한|하신|해 ?준|하고 나서)|(?:고친|바꾼|만든|짜 ?준|만들어 ?준|알려 ?준) /,
  fault:
    /안 ?(?:돼|되|됨|맞|나와|나오)|깨[졌져지]|망가|에러|오류|실패|사라[졌져]|없어[졌져]|날아갔|틀[렸린려]|잘못|이상해|아니[야에고]|빠[졌져]|느려/,
};

export const JAPANESE_AND_CHINESE: Complaints = {
  repeats: /言った(?:よね|でしょ|はず|のに)|言いましたよね|何度(?:も言|言)|我(?:都|已经|不是)?说(?:过|了)/,
  blames:
    /(?:なんで|なぜ|どうして).{0,30}(?:した|消した|変えた)(?:の|ん)|勝手に|頼んで(?:い)?(?:ない|ません)|你(?:为什么|怎么).{0,20}(?:删|改|又)|你(?:搞|弄|改|写|理解)(?:错|坏)|你(?:忘|漏)了|谁让你|我没(?:有)?让你/,
  rejects:
    /違います|違う[よ、。！]|そうじゃな|そうではな|間違って(?:る|い)|元に戻して|直って(?:い)?(?:ない|ません)|不对|不是这(?:个|样)|改回(?:去|来)|还是(?:不行|报错|失败)/,
  work: /さっきの|今の(?:変更|修正)|その(?:変更|修正)|你(?:刚|的|把|改|写)|刚才/,
  fault: /壊れ|動かな|エラー|消え|なった|落ち|错|坏|删|没了|不[能行见]|失败/,
};

/** Spanish, Portuguese, French, German and Russian. */
export const EUROPEAN: Complaints = {
  repeats:
    /\bte (?:lo )?(?:dije|he dicho)|\bje t'ai (?:déjà )?dit|\bich ha(?:be?|tte) (?:dir )?(?:doch|schon) gesagt|\beu já (?:te )?(?:disse|falei)|я же (?:говорил|сказал|просил)/,
  blames: anyOf([
    /\bno (?:es (?:eso )?lo que|te) (?:te )?(?:he )?ped|por qué (?:has|borraste|cambiaste|eliminaste)|\b(?:rompiste|borraste|olvidaste|equivocaste)\b/,
    /você (?:quebrou|esqueceu|apagou)|não (?:foi|é) (?:isso|o) que eu pedi|\btu as (?:oublié|cassé|supprimé)|pas ce que j'ai demandé|\bpourquoi (?:as-tu|tu as)/,
    /\bwarum hast du\b|ты (?:сломал|забыл|удалил)|зачем ты/,
  ]),
  rejects:
    /está (?:mal\b|errado)|\beso no es\b|\bsigue (?:fallando|sin func|dando)|\bcontinua (?:dando|quebr|falh)|\bc'est faux|\bce n'est pas ça|toujours pas|\bdas (?:ist falsch|stimmt (?:so )?nicht)|immer noch (?:nicht|kaputt)|неправильно/,
  work: /\b(?:du hast|hast du|deine?[mnr]?|tu (?:as|viens)|ta modif|ton (?:code|correctif|changement)|tu (?:cambio|arreglo|código)|acabas de|sua (?:corre|altera|mudan))|твой|твоя/,
  fault:
    /\b(?:nicht|kaputt|falsch|vergessen|gelöscht|vertauscht|ungefragt|wieder|pas|manque|cass|romp|falla|falta|quebr)|não|\bno (?:funciona|compila)|сломал|не работает/,
};
