# Continue from the starter, or from any model of ours that `model_name_or_path` names.
architecture: trained
model_name_or_path: starter

muon: true
learning_rate: 0.0005
embedding_lr_factor: 6  # a new archive is mostly new words
adam_beta2: 0.98
weight_decay: 0.1
warmup_steps: 0.05
num_train_epochs: 2
risk_share: 0.35
start_rows: 2500
per_device_train_batch_size: 32

eval_strategy: epoch
save_strategy: epoch
per_device_eval_batch_size: 32
metric_for_best_model: rougeL
load_best_model_at_end: false  # the first epoch ends before the steps that learn from ROUGE
save_total_limit: 1
logging_steps: 100
report_to: tensorboard

# For the starter, or any other BART, these stand in place of the keys above.
by_model_type:
  bart:
    muon_for_pretrained: true  # as the starter was trained
    learning_rate: 0.0008
    with_lora: {learning_rate: 0.003}
    embedding_lr_factor: 1
    weight_decay: 0.01
    per_device_train_batch_size: 64
    # These let two CPU cores make two passes over a large archive, and the score gains by them too.
    frozen_layers: 6
    drop_least_copied: 0.35
    training_source_length: 64
    dropout: 0
    risk_share: 0
    start_rows: 500
    never_worse: true
    max_target_length: 32
    logging_steps: 20
