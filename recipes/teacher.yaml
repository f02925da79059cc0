# The starter's teacher: `camelbert` from XLM-R, which first denoises. It needs a GPU.
architecture: prefix-lm
model_name_or_path: FacebookAI/xlm-roberta-base
max_target_length: 32
denoising_share: 0.58

muon: true
learning_rate: 0.001  # of new weights, and of an adapter
pretrained_learning_rate: 0.00007
adam_beta2: 0.98
adam_epsilon: 0.000001
weight_decay: 0.02
warmup_steps: 0.03
label_smoothing_factor: 0.1
num_train_epochs: 11  # with those of denoising
per_device_train_batch_size: 16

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
    per_device_train_batch_size: 64
    pretrained_learning_rate: 0.0001
    per_device_eval_batch_size: 128
    compile_blocks: true
    dataloader_num_workers: 2
  20:
    per_device_train_batch_size: 128
    pretrained_learning_rate: 0.00015
    per_device_eval_batch_size: 512
