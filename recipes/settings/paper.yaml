# The settings of "Generating Arabic News Headlines". `--paper_settings true` puts them in place of a recipe's.
# Its sizes are in the recipes, and every tokenizer here removes diacritics and splits punctuation off.
all:
  dropout: 0.2
  muon: false
  optim: sgd
  learning_rate: 1.0
  loss_per_row: true
  max_grad_norm: 5
  lr_scheduler_type: constant
  warmup_steps: 0
  weight_decay: 0
  label_smoothing_factor: 0
  num_train_epochs: 35
  early_stopping_patience: 0
  generation_num_beams: 6
  no_repeat_ngram_size: 0
words:
  max_source_length: 80
  max_target_length: 21  # 20 words and the end token
pieces:  # about 80 and 20 words
  max_source_length: 128
  max_target_length: 33
