# The base Transformer, from scratch. It needs a GPU; transformer-small fits a CPU.
architecture: transformer
tokenizer_type: bpe  # or sentencepiece, or give a tokenizer_file
vocab_size: 8000
max_source_length: 96
max_target_length: 32
hidden_size: 512
intermediate_size: 2048
num_attention_heads: 8
encoder_layers: 6
decoder_layers: 6
dropout: 0.15
generation_num_beams: 6

muon: true
adam_beta2: 0.98
weight_decay: 0.1
warmup_steps: 0.05
learning_rate: 0.0007
embedding_lr_factor: 2
label_smoothing_factor: 0.1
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

by_gpu_memory:
  10:
    per_device_train_batch_size: 256
    learning_rate: 0.001
    per_device_eval_batch_size: 256
    compile_blocks: true
    dataloader_num_workers: 2
