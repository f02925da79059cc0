# The model to use: it copies from the article and changes the forms of words as a headline needs.
# The keys left out here, the model's sizes among them, are listed by `arheadline train --help`.
controls: true
forms_per_token: 5
muon: true
learning_rate: 0.005
embedding_lr_factor: 2.5
adam_beta2: 0.98
weight_decay: 0.1
warmup_steps: 0.02
num_train_epochs: 4
risk_share: 0.07
per_device_train_batch_size: 32

eval_strategy: epoch
save_strategy: epoch
per_device_eval_batch_size: 32
metric_for_best_model: rougeL
load_best_model_at_end: true
save_total_limit: 1
logging_steps: 100
report_to: tensorboard
