"""Eight pairs to learn by heart, and tiny checkpoints of each family, with random weights."""

import json
from functools import cache

import pytest
import torch
import transformers as hf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from hf_arheadline.cli.main import main

HEADLINES = [
    "مسؤول: افتتاح مطار جديد",
    "«الهلال» يفوز بالكأس",
    "ارتفاع الذهب إلى 1,094.50 دولار",
    "أمطار غزيرة على الرياض",
    "هل تنخفض أسعار القمح؟",
    "معرض الكتاب يستقبل زواره",
    "اكتشاف مدينة أثرية",
    "الجامعة تكرم طلابها",
]
ARTICLES = [
    "قال مسؤول: تقرر افتتاح مطار جديد يخدم سكان المناطق الشمالية ويتسع لملايين المسافرين كل عام",
    "«الهلال» يفوز بالكأس بعد مباراة طويلة حسمها مهاجمه الشاب بهدف متأخر أمام جمهور ملأ مدرجات الملعب",
    "سجلت الأسواق ارتفاع الذهب إلى 1,094.50 دولار للأوقية مع تراجع العملات وإقبال المستثمرين على الملاذات",
    "هطلت أمطار غزيرة على الرياض صباح اليوم فأغلقت المدارس أبوابها وحذر الدفاع المدني من عبور الأودية",
    "يتساءل التجار هل تنخفض أسعار القمح؟ فبعد موسم حصاد وفير امتلأت فيه الصوامع وزادت الصادرات عبر الموانئ",
    "بدأ معرض الكتاب يستقبل زواره وسط مشاركة واسعة من دور النشر وبرنامج ثقافي يضم ندوات وأمسيات شعرية",
    "أكد فريق من الباحثين اكتشاف مدينة أثرية تحت رمال الصحراء تضم معابد وأسواقا ونقوشا لم تقرأ بعد",
    "قالت إدارة الجامعة إنها تكرم طلابها المتفوقين في حفل يحضره الأساتذة وأولياء الأمور نهاية الفصل الدراسي",
]
HELD_OUT = {"article": "وصل القطار السريع إلى محطته الأخيرة بعد رحلة دامت ساعتين", "headline": "وصول القطار"}
WORDS = sorted({word for text in HEADLINES + ARTICLES for word in text.split()})
LETTERS = sorted({*"".join(WORDS), *'.-"()%236AFaf', "ژ"})
UNUSED = ["unused", "pieces"]
BERT = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "max_position_embeddings": 200,
    "attention_probs_dropout_prob": 0.0,
    "initializer_range": 0.1,
}


def _unigram(specials, letters=LETTERS):
    words = [f"▁{word}" for word in WORDS + UNUSED if set(word) <= {*letters, *"".join(UNUSED)}]
    return [
        *((token, 0.0) for token in specials),
        *((w, -1.0) for w in words),
        *((c, -9.0) for c in ["▁", *letters]),
    ]


def _bert():
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *UNUSED, *LETTERS, *(f"##{c}" for c in LETTERS)]
    pieces += [word for word in WORDS if word.isalpha() and word not in pieces]
    tokenizer = hf.BertTokenizer({piece: i for i, piece in enumerate(pieces)})  # which lower-cases
    return hf.BertForMaskedLM(hf.BertConfig(vocab_size=len(pieces), **BERT)), tokenizer


def _roberta():
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    specials, alphabet = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"], pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=specials, initial_alphabet=alphabet, show_progress=False)
    backend.train_from_iterator(HEADLINES + ARTICLES + UNUSED, trainer)
    saved = json.loads(backend.to_str())["model"]
    tokenizer = hf.RobertaTokenizer(saved["vocab"], list(map(tuple, saved["merges"])))
    return hf.RobertaForMaskedLM(hf.RobertaConfig(vocab_size=len(tokenizer), **BERT)), tokenizer


def _xlmr():
    """Without a language-model head, as sentence encoders are."""
    tokenizer = hf.XLMRobertaTokenizer(_unigram(["<s>", "<pad>", "</s>", "<unk>", "<mask>"]))
    return hf.XLMRobertaModel(hf.XLMRobertaConfig(vocab_size=len(tokenizer), **BERT)), tokenizer


def _t5(letters=LETTERS):
    pieces = _unigram(["<pad>", "</s>", "<unk>"], letters) + [("<extra_id_1>", 0.0), ("<extra_id_0>", 0.0)]
    tokenizer = hf.T5Tokenizer(pieces, extra_ids=2)
    sizes = {"d_model": 32, "d_ff": 64, "d_kv": 16, "num_layers": 1, "num_heads": 2, "dropout_rate": 0.0}
    config = hf.T5Config(vocab_size=len(tokenizer) + 3, decoder_start_token_id=0, **sizes)
    model = hf.T5ForConditionalGeneration(config)
    model.generation_config.update(min_length=30, max_new_tokens=2, do_sample=True, repetition_penalty=9.0)
    return model, tokenizer


def _arat5():
    """Its tokenizer.json is BPE, which the tokenizer class that it names cannot load."""
    backend = Tokenizer(models.BPE(unk_token="<unk>"))
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    backend.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    roles = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    trainer = trainers.BpeTrainer(special_tokens=[*roles.values(), "<extra_id_0>"], show_progress=False)
    backend.train_from_iterator(HEADLINES + ARTICLES, trainer)
    model = _t5()[0]
    model.resize_token_embeddings(backend.get_vocab_size(), mean_resizing=False)
    return model, type("T5Tokenizer", (hf.PreTrainedTokenizerFast,), {})(tokenizer_object=backend, **roles)


def _mbart(tokenizer_class=hf.MBartTokenizer):
    tokenizer = tokenizer_class(vocab=_unigram(["<s>", "<pad>", "</s>", "<unk>"]))
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    sizes = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
    config = hf.MBartConfig(
        vocab_size=len(tokenizer), d_model=32, max_position_embeddings=128, dropout=0.0, init_std=0.1, **sizes
    )
    model = hf.MBartForConditionalGeneration(config)
    model.generation_config.update(min_length=30, forced_bos_token_id=9, decoder_start_token_id=2)
    return model, tokenizer


FAMILIES = {
    "bert": _bert,
    "roberta": _roberta,
    "xlmr": _xlmr,
    "t5": _t5,
    "english-t5": lambda: _t5(list("abc")),
    "arat5": _arat5,
    "mbart": _mbart,
    "arabart": lambda: _mbart(hf.BarthezTokenizer),
}


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    @cache
    def build(family):
        torch.manual_seed(0)
        folder = tmp_path_factory.mktemp(family)
        for part in FAMILIES[family]():
            part.save_pretrained(folder)
        return folder

    return build


@pytest.fixture(scope="session")
def pairs():
    return {"article": ARTICLES, "headline": HEADLINES}


@pytest.fixture(scope="session")
def fit(tmp_path_factory):
    """Run `arheadline train` on the eight pairs, and return its exit status."""
    data = tmp_path_factory.mktemp("pairs") / "pairs.jsonl"
    rows = ({"article": a, "headline": h} for a, h in zip(ARTICLES, HEADLINES, strict=True))
    data.write_text("\n".join(map(json.dumps, rows)))
    (held_out := data.with_name("held-out.jsonl")).write_text(json.dumps(HELD_OUT))
    usual = {"train_data": data, "validation_data": held_out}
    usual |= {"max_steps": 3, "per_device_train_batch_size": 8, "max_target_length": 24}
    usual |= {"save_strategy": "no", "eval_strategy": "no", "load_best_model_at_end": False}
    usual |= {"bf16": False, "use_cpu": True, "report_to": "none", "disable_tqdm": True, "cpu_threads": 1}

    def run(recipe, output, start=None, **keys):
        keys = usual | {"output_dir": output} | ({"model_name_or_path": start} if start else {}) | keys
        return main(["train", recipe, *(f"--{name}={value}" for name, value in keys.items())])

    return run


@pytest.fixture(scope="session")
def small_pointer():
    return {"hidden_size": 32, "intermediate_size": 32, "embedding_rows": 512, "max_source_length": 48}


@pytest.fixture
def logits():
    """A model's scores for the first pair."""

    @torch.no_grad()
    def scores(model, tokenizer):
        source, target = (
            tokenizer(texts[0], return_tensors="pt").input_ids for texts in (ARTICLES, HEADLINES)
        )
        return model.eval()(input_ids=source, decoder_input_ids=target).logits

    return scores


@pytest.fixture
def in_training(monkeypatch):
    """The trainers of this test's runs, whose models are as training left them."""
    trainers, train = [], hf.Trainer.train
    monkeypatch.setattr(hf.Trainer, "train", lambda self, *args: trainers.append(self) or train(self, *args))
    return trainers
