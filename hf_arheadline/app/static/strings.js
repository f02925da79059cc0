// Every text of the page, in Arabic and in English.

const arabicPlural = new Intl.PluralRules("ar");
const number = (count) => count.toLocaleString("en");
const arabic = (one, two, few, many, other) => (count) => {
  const form = arabicPlural.select(count);
  return { one, two }[form] ?? `${number(count)} ${{ few, many }[form] ?? other}`;
};
const english = (noun) => (count) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const isolated = (text) => `\u2068${text}\u2069`; // keeps its own direction inside a sentence
const MOST_LISTED = 30;
const list = (items, comma) => items.slice(0, MOST_LISTED).map(isolated).join(comma) + (items.length > MOST_LISTED ? " …" : "");
const arabicList = (items) => list(items, "، ");
const englishList = (items) => list(items, ", ");

const PAGE = {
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
  empty: ["تظهر العناوين هنا. اختر أحدها لترى من أين جاءت كلماته، أو انقر عليه لتعدّله.", "Headlines appear here. Choose one to see where its words came from, or click it to edit it."],
  working: ["جارٍ اقتراح العناوين…", "Writing…"],
  stale: ["تغيّر الخبر أو الخيارات بعد اقتراحها", "The article or the controls have changed"],
  found: [arabic("عنوان واحد", "عنوانان", "عناوين", "عنوانًا", "عنوان"), english("suggestion")],
  words: [arabic("كلمة واحدة", "كلمتان", "كلمات", "كلمة", "كلمة"), english("word")],
  characters: [arabic("حرف واحد", "حرفان", "أحرف", "حرفًا", "حرف"), english("character")],
  length: [
    (words, characters) => `${PAGE.words[0](words)} · ${PAGE.characters[0](characters)}`,
    (words, characters) => `${PAGE.words[1](words)} · ${PAGE.characters[1](characters)}`,
  ],
  editHeadline: ["عنوان مقترح، يمكن تعديله", "A suggestion, which can be edited"],
  restore: ["تراجع عن التعديل", "Undo edits"],
  copy: ["نسخ", "Copy"],
  copied: ["نُسخ ✓", "Copied ✓"],
  notCopied: ["تعذّر النسخ", "Not copied"],
  own: ["عنوانك", "Your own headline"],
  ownHelp: ["اكتب عنوانًا لفحصه", "Type one to check it"],
  writeSet: ["أضف عنوانًا لتنبيه الهاتف وآخر لمحركات البحث", "Add headlines for a phone's alert and for search"],
  alert: ["لتنبيه الهاتف", "For a phone's alert"],
  search: ["لمحركات البحث", "For search"],
  searchTooLong: ["تجاوز 60 حرفًا، وقد يُقتطع في نتائج البحث", "Over 60 characters, so search results may cut it"],
  problem: ["تحتاج مراجعة", "Needs checking"],
  absent: ["ليست في الخبر", "Not in the article"],
  source: ["مصدر العنوان", "Source"],
  noProblems: ["✓ لم يجد الفحص ما يخالف الخبر", "✓ The check found nothing against the article"],
  notChecked: ["لم يُفحص.", "Not checked."],
  advice: [
    "انقر على أي عنوان لتعدّله، فيُفحص وأنت تكتب. الفحص نصيحة للمحرر، وقد يفوته خطأ.",
    "Click a headline to edit it: it is checked as you type. The check is advice for an editor, and can miss a fault.",
  ],
  doubtful: ["عنوان مشكوك فيه: طابقه مع الخبر", "Doubtful: compare it with the article"],
  unmet_style: ["تعذّرت صياغته بالأسلوب المطلوب", "Could not be written in that style"],
  unmet_required_word: ["تعذّر تضمينه الكلمة المطلوبة", "Could not include that word"],
  unmet_opening: ["تعذّر بدؤه بالكلمات المطلوبة", "Could not start with those words"],
  unmet_max_words: ["تجاوز حدّ الكلمات", "Over the limit on words"],
  unmet_max_characters: ["تجاوز حدّ الأحرف", "Over the limit on characters"],
  empty_row: ["بلا عنوان، لخلوّها من خبر عربي", "Left empty, for lack of an Arabic article"],
  keep: ["احفظ ما أنسخه من عناوين", "Keep the headlines that I copy"],
  keepHelp: [
    "يُحفظ كل عنوان مع خبره في هذا المتصفح وحده، لتنزيله وتدريب النموذج على أسلوبكم.",
    "Each is kept with its article, in this browser alone, to download and fine-tune the model on your style.",
  ],
  keptCount: [arabic("عنوان واحد", "عنوانان", "عناوين", "عنوانًا", "عنوان"), english("headline")],
  downloadKept: ["تنزيل", "Download"],
  deleteKept: ["حذف", "Delete"],
  confirmDelete: ["أتحذف كل العناوين المحفوظة في هذا المتصفح؟", "Delete all the headlines kept in this browser?"],
  storageFull: ["لم يُحفظ العنوان: ذاكرة المتصفح ممتلئة أو معطّلة. نزّل المحفوظ ثم احذفه.", "That headline was not kept: the browser's storage is full or off. Download what is kept, then delete it."],
  key: ["مفتاح الدخول", "API key"],
  keyHelp: ["اطلبه من مسؤول الخادم. يبقى في هذا التبويب وحده.", "Whoever runs the server has it. It stays in this tab alone."],
  wrongKey: ["لم يقبل الخادم هذا المفتاح.", "The server did not accept that key."],
  continue: ["متابعة", "Continue"],
  cancel: ["إلغاء", "Cancel"],
  reason: ["السبب بالإنجليزية، للدعم الفني", "The server's reason"],
  caution: ["العناوين من اقتراح نموذج آلي وقد تخطئ، فراجعها قبل النشر. لا يحتفظ الخادم بالنصوص.", "A model writes these and can be wrong, so check before publishing. The server keeps no text."],
  api: ["الواجهة البرمجية", "API"],
};

const FILES = {
  file: ["عناوين لملف كامل", "A whole file"],
  fileHelp: [
    "اختر ملفات أخبار (Excel أو CSV أو Word وغيرها) أو أفلتها هنا، فتعود إليك بعنوان لكل خبر، وفق الخيارات أعلاه.",
    "Choose or drop files of articles (Excel, CSV, Word and others). Each comes back with a headline for every article, under the controls above.",
  ],
  choose: ["اختر ملفات", "Choose files"],
  column: ["عمود الأخبار", "Article column"],
  table: ["الجدول", "Table"],
  progress: ["التقدم", "Progress"],
  remove: ["إزالة", "Remove"],
  again: ["أعد الكتابة", "Write again"],
  download: ["نزّل الملف بعناوينه", "Download with headlines"],
  downloadStale: ["نزّل النسخة السابقة", "Download the earlier one"],
  fileWaiting: ["ينتظر دوره…", "Waiting for its turn…"],
  fileReading: ["جارٍ قراءته…", "Reading…"],
  fileProgress: [(done, rows) => `كُتب ${number(done)} من ${number(rows)}`, (done, rows) => `Written: ${number(done)} of ${number(rows)}`],
  fileDone: [(rows) => `جاهز. عدد الأخبار: ${number(rows)}.`, (rows) => `Ready, with ${english("article")(rows)}.`],
  fileFlagged: [(rows) => `كُتب، وفيه صفوف تحتاج مراجعة. عدد الأخبار: ${number(rows)}.`, (rows) => `Written, with ${english("article")(rows)}. Some rows need a look.`],
  fileStale: ["كُتب قبل تغيير الخيارات.", "Written before the controls changed."],
  flaggedRows: [
    (flag, rows) => `${PAGE[flag][0]} (${number(rows.length)}). الصفوف: ${arabicList(rows)}`,
    (flag, rows) => `${PAGE[flag][1]} (${number(rows.length)}). Rows: ${englishList(rows)}`,
  ],

  // By the server's code for each notice.
  sheets_skipped: [
    ({ sheets }) => `أوراق لم تُقرأ، لأنها مخفية أو بلا عمود للأخبار: ${arabicList(sheets)}`,
    ({ sheets }) => `Sheets not read, being hidden or without an article column: ${englishList(sheets)}`,
  ],
  values_only: [
    "يعود هذا الملف بصيغة أخرى فيها القيم وحدها، دون المعادلات والتنسيق والروابط والرسوم والصور.",
    "This file comes back in another format, with its values alone: no formulas, formatting, links, charts or pictures.",
  ],
  column_kept: [
    ({ column }) => `يبقى عمود عناوينك السابق كما هو، وتُكتب الجديدة في ${isolated(column)}.`,
    ({ column }) => `Your earlier column of headlines stays as it is. The new ones go in ${isolated(column)}.`,
  ],
};

// Most are by the server's code for the refusal, or by `file_` and its cause.
export const FAULTS = {
  no_article: ["ألصق خبرًا أولًا، أو جرّب المثال.", "Paste an article first, or try the sample."],
  out_of_range: [
    ({ field, min, max }) => `${PAGE[field][0]}: اكتب عددًا صحيحًا من ${min} إلى ${max}، أو اترك الخانة فارغة.`,
    ({ field, min, max }) => `${PAGE[field][1]}: give a whole number from ${min} to ${max}, or leave it empty.`,
  ],
  no_arabic: ["لا يبدأ النص بخبر عربي يُكتب له عنوان. ألصق الخبر بالعربية.", "The text does not open with an Arabic article to write a headline for. Paste one in Arabic."],
  too_short: ["النص أقصر من أن يُكتب له عنوان. ألصق الخبر كاملًا.", "The text is too short for a headline. Paste the whole article."],
  garbled_text: ["الحروف العربية في النص مشوّهة. انسخه من مصدره من جديد.", "The Arabic in this text is garbled. Copy it from its source again."],
  controls_conflict: ["الخيارات متعارضة: ارفع حدّ الطول، أو غيّر الأسلوب أو بداية العنوان أو الكلمة المطلوبة.", "The controls conflict: raise the limit, or change the style, the opening or the required word."],
  no_controls: ["هذا النموذج لا يقبل الخيارات ولا يكتب عناوين التنبيه والبحث. أفرغ الخيارات واطلب العناوين.", "This model takes no controls, and writes no headlines for alerts or search. Empty the controls and ask for suggestions."],
  too_large: ["الخبر أطول من المسموح به. يكفي أن تلصق فقراته الأولى.", "The article is too long. Its first paragraphs are enough."],
  file_too_large: ["الملف أكبر من المسموح به (20 ميغابايت أو 10,000 صف). قسّمه إلى ملفات أصغر.", "The file is over the limit of 20 MB or 10,000 rows. Split it into smaller ones."],
  file_kind: ["هذا النوع من الملفات لا يُقرأ. احفظه بصيغة xlsx أو csv أو docx ثم اختره.", "That kind of file is not read. Save it as xlsx, csv or docx, and choose that."],
  file_gone: ["تعذّر فتح الملف. اختره من جديد، واختر ملفات لا مجلدًا.", "The file could not be opened. Choose it again, and choose files, not a folder."],
  file_no_article_column: ["لم يُعرف أيّ الأعمدة فيه الأخبار. اختره من القائمة.", "It is not clear which column holds the articles. Choose it from the list."],
  file_no_column: ["هذا العمود ليس في الملف. اختر غيره من القائمة.", "The file has no such column. Choose another from the list."],
  file_several_stories: ["لم يتضح أفي الملف خبر واحد أم عدة أخبار. اجعل عنوان كل خبر بنمط «عنوان 1» والعناوين الفرعية نصًا عاديًا، أو احفظ كل خبر في ملف.", "It is not clear whether the file has one story or several. Give each headline the style Heading 1 and make subheadings plain text, or save each story in its own file."],
  file_several_tables: ["في الملف عدة جداول. اختر أحدها من القائمة.", "The file has several tables. Choose one from the list."],
  file_no_article: ["لا أخبار في هذا الملف. اختر ملفًا آخر.", "This file holds no article. Choose another."],
  file_encoding: ["لم يُعرف ترميز الملف. احفظه بصيغة xlsx أو CSV UTF-8 ثم اختره.", "The file's encoding is not clear. Save it as xlsx or as CSV UTF-8, and choose that."],
  file_garbled_text: ["الحروف العربية في الملف مشوّهة. صدّره من مصدره من جديد بترميز UTF-8.", "The Arabic in this file is garbled. Export it from its source again, as UTF-8."],
  file_uneven_row: ["في أحد الصفوف خلايا أكثر من الأعمدة. افتح الملف في Excel وصحّحه واحفظه بصيغة xlsx.", "A row has more cells than there are columns. Open the file in Excel, mend it and save it as xlsx."],
  bad_file: ["تعذّرت قراءة الملف. افتحه في برنامجه واحفظه من جديد، ثم اختره.", "The file could not be read. Open it in its own program, save it anew, and choose that."],
  unauthorized: ["يحتاج هذا الخادم إلى مفتاح دخول. أعد المحاولة وأدخله.", "This server needs an API key. Try again, and enter it."],
  forbidden: ["لا يقبل الخادم الطلبات من هذا العنوان. اسأل مسؤوله عن العنوان الصحيح.", "The server takes no requests from this address. Ask whoever runs it for the right one."],
  too_slow: ["الاتصال بطيء فلم يكتمل الإرسال. أعد المحاولة.", "The connection was too slow to send this. Try again."],
  busy: ["الخادم مشغول الآن. أعد المحاولة بعد لحظات.", "The server is busy. Try again in a moment."],
  no_answer: ["لم يردّ الخادم. نصّك وعناوينك باقية هنا، فأعد المحاولة.", "The server did not answer. Your text and headlines are still here, so try again."],
  offline: ["تعذّر الاتصال بالخادم. تأكد أنه يعمل وأعد المحاولة.", "The server cannot be reached. Check that it is running, and try again."],
  failed: ["تعذّر تنفيذ الطلب. أعد المحاولة، وإن تكرر ذلك فأبلغ مسؤول الخادم.", "The request failed. Try again, and if it fails again, tell whoever runs the server."],
};

export const STRINGS = { ...PAGE, ...FILES, ...FAULTS };
