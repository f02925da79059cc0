# The bundled model: `pointer` with more room, taught on every passage of its articles by larger models.
# Give it --teacher. model_cards/starter.md has the whole command.
controls: true
forms_per_token: 5
embedding_rows: 24576
encoder_layers: 2

muon: true
learning_rate: 0.005
embedding_lr_factor: 2.5
adam_beta2: 0.98
weight_decay: 0.1
warmup_steps: 0.02
num_train_epochs: 10
per_device_train_batch_size: 256
early_stopping_patience: 0

eval_strategy: epoch
save_strategy: epoch
per_device_eval_batch_size: 256
save_total_limit: 1
logging_steps: 100
report_to: tensorboard
