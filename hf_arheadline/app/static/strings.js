// Every text of the page, in Arabic and in English.

const arabicPlural = new Intl.PluralRules("ar");
const number = (count) => count.toLocaleString("en");
const arabic = (one, two, few, many, other) => (count) => {
  const form = arabicPlural.select(count);
  return { one, two }[form] ?? `${number(count)} ${{ few, many }[form] ?? other}`;
};
const english = (noun) => (count) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const STRINGS = {
  title: ["مكتب العناوين", "Headline desk"],
  tagline: ["ألصق الخبر، واختر عنوانه، وانظر من أين جاءت كلماته.", "Paste an article, choose its headline, and see where the words came from."],
  otherLanguage: ["English", "العربية"],
  article: ["الخبر", "Article"],
  paste: ["ألصق نص الخبر هنا…", "Paste an Arabic article here"],
  sample: ["جرّب مثالًا", "Try a sample"],
  sampleNote: ["مثال كتبه نموذج لغوي، ووقائعه متخيَّلة.", "A model wrote this sample, and its events are invented."],
  clear: ["مسح", "Clear"],
  style: ["الأسلوب", "Style"],
  any: ["تلقائي", "Any"],
  plain: ["خبري", "Plain"],
  quotation: ["تصريح", "Quotation"],
  question: ["سؤال", "Question"],
  max_words: ["حدّ الكلمات", "Max. words"],
  max_characters: ["حدّ الأحرف", "Max. characters"],
  noLimit: ["بلا حدّ", "No limit"],
  opening: ["يبدأ العنوان بـ", "Starts with"],
  required_word: ["كلمة لا بدّ منها", "Must include"],
  suggest: ["اقترح عناوين", "Suggest headlines"],
  headlines: ["العناوين المقترحة", "Headlines"],
  empty: ["تظهر العناوين هنا. اختر أحدها لتُضاء في الخبر الكلمات التي أُخذ منها.", "Headlines appear here. Choose one to light the words of the article that it came from."],
  working: ["جارٍ اقتراح العناوين…", "Writing…"],
  stale: ["تغيّر الخبر بعد اقتراحها", "The article has changed since"],
  found: [arabic("عنوان واحد", "عنوانان", "عناوين", "عنوانًا", "عنوان"), english("suggestion")],
  words: [arabic("كلمة واحدة", "كلمتان", "كلمات", "كلمة", "كلمة"), english("word")],
  characters: [arabic("حرف واحد", "حرفان", "أحرف", "حرفًا", "حرف"), english("character")],
  copy: ["نسخ", "Copy"],
  copied: ["نُسخ ✓", "Copied ✓"],
  notCopied: ["تعذّر النسخ", "Not copied"],
  newWord: ["ليست في الخبر", "Not in the article"],
  otherForm: ["في الخبر بصيغة أخرى", "There in another form"],
  source: ["مصدر العنوان المختار", "Source of the headline"],
  unmet_style: ["تعذّرت صياغته بالأسلوب المطلوب", "Could not be written in that style"],
  unmet_required_word: ["تعذّر تضمينه الكلمة المطلوبة", "Could not include that word"],
  file: ["عناوين لملف كامل", "A whole file"],
  fileHelp: [
    "اختر جدول أخبار (Excel أو CSV أو JSON) أو أفلته هنا، فيعود إليك بعنوان لكل صف، وفق الخيارات أعلاه.",
    "Choose or drop a table of articles (Excel, CSV or JSON). It comes back with a headline for each row, under the controls above.",
  ],
  choose: ["اختر ملفًا", "Choose a file"],
  cancel: ["إلغاء", "Cancel"],
  download: ["نزّل الملف بعناوينه", "Download with headlines"],
  fileWorking: [(name) => `جارٍ كتابة عناوين ${name}…`, (name) => `Writing headlines for ${name}…`],
  fileDone: [
    (name, rows, empty) => `الملف ${name} جاهز. عدد الصفوف: ${number(rows)}.${empty ? ` بقي منها بلا عنوان لخلوّه من نص عربي: ${number(empty)}.` : ""}`,
    (name, rows, empty) => `${name} is ready, with ${english("row")(rows)}.${empty ? ` Left empty for lack of Arabic text: ${number(empty)}.` : ""}`,
  ],
  caution: ["العناوين من اقتراح نموذج آلي وقد تخطئ، فراجعها قبل النشر. لا يحتفظ الخادم بالنصوص.", "A model writes these and can be wrong, so check before publishing. The server keeps no text."],
  api: ["الواجهة البرمجية", "API"],

  // Faults, most by the server's code for them.
  no_article: ["ألصق خبرًا أولًا، أو جرّب المثال.", "Paste an article first, or try the sample."],
  out_of_range: [
    (name, low, high) => `${STRINGS[name][0]}: اكتب عددًا صحيحًا من ${low} إلى ${high}، أو اترك الخانة فارغة.`,
    (name, low, high) => `${STRINGS[name][1]}: give a whole number from ${low} to ${high}, or leave it empty.`,
  ],
  no_arabic: ["لا يبدأ الخبر بنص عربي يُكتب له عنوان.", "The article does not open with Arabic text to write a headline for."],
  controls_conflict: ["الخيارات متعارضة: ارفع حدّ الطول، أو غيّر الأسلوب أو بداية العنوان أو الكلمة المطلوبة.", "The controls conflict: raise the limit, or change the style, the opening or the required word."],
  no_controls: ["هذا النموذج لا يقبل خيارات الطول والأسلوب والكلمات. أفرغها وأعد المحاولة.", "This model takes no controls. Empty them and try again."],
  too_large: ["الخبر أطول من المسموح به. يكفي أن تلصق فقراته الأولى.", "The article is too long. Its first paragraphs are enough."],
  file_too_large: ["الملف أكبر من المسموح به. قسّمه إلى ملفات أصغر.", "The file is too large. Split it into smaller ones."],
  file_kind: ["هذا النوع من الملفات لا يُقرأ. استخدم xlsx أو csv أو json أو txt.", "That kind of file is not read. Use xlsx, csv, json or txt."],
  bad_file: ["تعذّرت قراءة الملف. تأكد أنه سليم وأن فيه عمودًا للأخبار باسم «الخبر» أو article.", "The file could not be read. Check that it is sound, and has its articles in a column named article or «الخبر»."],
  busy: ["الخادم مشغول الآن. أعد المحاولة بعد لحظات.", "The server is busy. Try again in a moment."],
  offline: ["تعذّر الاتصال بالخادم. تأكد أنه يعمل وأعد المحاولة.", "The server cannot be reached. Check that it is running, and try again."],
  failed: ["تعذّر تنفيذ الطلب.", "The request failed."],
};
