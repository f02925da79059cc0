# A pretrained BERT or RoBERTa encoder under the pointer model's copying decoder.
architecture: warm-pointer
model_name_or_path: CAMeL-Lab/bert-base-arabic-camelbert-msa-sixteenth
hidden_size: 256
intermediate_size: 768
forms_per_token: 5

muon: true
adam_beta2: 0.98
weight_decay: 0.1
warmup_steps: 0.05
learning_rate: 0.003
pretrained_learning_rate: 0.00005
embedding_lr_factor: 2.5
num_train_epochs: 5
per_device_train_batch_size: 32

eval_strategy: epoch
save_strategy: epoch
per_device_eval_batch_size: 64
metric_for_best_model: rougeL
load_best_model_at_end: true
save_total_limit: 1
logging_steps: 100
report_to: tensorboard
