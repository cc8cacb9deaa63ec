const PHRASES = [
  String.raw`(?:(?:it|that|this|all) )?(?:looks?|sounds?|seems|is|'s|it's|that's) (?:all )?(?:good|great|fine|right|ok|okay)(?: to me)?`,
  'go(?: ahead| on| for it)?|good to go|carry on|proceed|continue|start|begin|(?:build|do|ship)(?: it| that| this)?',
  'yes|yep|yeah|y|ok|okay|sure|fine|good|great|perfect|nice|all good|lgtm|approved?|agreed?',
  "no (?:changes?|amendments?)(?: needed)?|nothing(?: to change)?|none|as (?:it )?is|please|thanks|thank you|and|just|now|let's",
  '(?:看起来|看着)?(?:不错|很好|挺好|可以|没问题|好|行)|同意|批准|继续|开始|开工|动手|执行|构建|就这样|(?:不用|无需|不需要)修?改|谢谢|请|做|的|了|吧|啊',
];
const PHRASE = new RegExp(`(?<![a-z])(?:${PHRASES.join('|')})(?![a-z])`.replaceAll(' ', String.raw`\s+`), 'g');

/** Whether words say nothing but "go ahead". Any doubt makes them an amendment, which costs a request and loses nothing. */
export const onlyApproves = (words: string): boolean =>
  /^[\s.,!;:—–\-。，！；、👍]*$/u.test(words.toLowerCase().replaceAll('’', "'").replace(PHRASE, ''));
