# A pretrained encoder-decoder (AraT5, AraBART, mT5), with LoRA. `--use_peft false` trains it whole.
architecture: trained
model_name_or_path: UBC-NLP/AraT5v2-base-1024
use_peft: true
max_target_length: 48

muon: true
weight_decay: 0.01
warmup_steps: 0.05
learning_rate: 0.001  # of the adapter
pretrained_learning_rate: 0.0001  # of the whole model, without an adapter
num_train_epochs: 5
per_device_train_batch_size: 16

eval_strategy: epoch
save_strategy: epoch
per_device_eval_batch_size: 16
metric_for_best_model: rougeL
load_best_model_at_end: true
save_total_limit: 1
logging_steps: 100
report_to: tensorboard
