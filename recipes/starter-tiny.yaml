# The bundled pointer model: `pointer` with more vectors, which also learns from its teachers' headlines.
# Give it --teacher. hf_arheadline/starter_tiny/README.md has the whole commands.
controls: true
forms_per_token: 5
embedding_rows: 20480

muon: true
learning_rate: 0.005
embedding_lr_factor: 2.5
adam_beta2: 0.98
weight_decay: 0.1
warmup_steps: 0.02
num_train_epochs: 4
per_device_train_batch_size: 64

eval_strategy: epoch
save_strategy: epoch
per_device_eval_batch_size: 64
save_total_limit: 1
logging_steps: 100
report_to: tensorboard
