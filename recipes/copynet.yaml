# Attention with CopyNet, which also copies words that are outside its vocabulary.
architecture: copynet
tokenizer_type: words
vocab_size: 30000
max_source_length: 80
max_target_length: 21
hidden_size: 256
encoder_layers: 2
decoder_layers: 2
dropout: 0.2
generation_num_beams: 6

muon: true
adam_beta2: 0.98
weight_decay: 0.1
warmup_steps: 0.02
learning_rate: 0.004
embedding_lr_factor: 2.5
num_train_epochs: 12
per_device_train_batch_size: 64

eval_strategy: epoch
save_strategy: epoch
per_device_eval_batch_size: 64
metric_for_best_model: rougeL
load_best_model_at_end: true
save_total_limit: 1
logging_steps: 100
report_to: tensorboard
