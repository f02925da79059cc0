# The starter: a BART made from a small encoder, which denoises and then learns from its teacher.
# Give it --teacher. It needs a GPU.
architecture: bart
model_name_or_path: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
max_target_length: 32
denoising_share: 0.15
teacher_passages: 12

muon: true
muon_for_pretrained: true
learning_rate: 0.0003
adam_beta2: 0.98
adam_epsilon: 0.000001
weight_decay: 0.02
warmup_steps: 0.02
label_smoothing_factor: 0.02
num_train_epochs: 7  # with those of denoising
per_device_train_batch_size: 32

eval_strategy: epoch
save_strategy: epoch
per_device_eval_batch_size: 32
metric_for_best_model: rougeL
load_best_model_at_end: true
save_total_limit: 1
logging_steps: 100
report_to: tensorboard

by_gpu_memory:
  10:
    per_device_train_batch_size: 128
    learning_rate: 0.0005
    per_device_eval_batch_size: 256
    compile_blocks: true
    dataloader_num_workers: 4
  30:
    per_device_train_batch_size: 512
    learning_rate: 0.0008
    per_device_eval_batch_size: 512
