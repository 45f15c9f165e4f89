# Big-endian BPF. The description starts in machine.yaml.
extends: patterns.yaml
target: bpfeb
data_layout: E-m:e-p:64:64-i64:64-i128:128-n32:64-S128
output:
  reorder_word: bpf_swap_byte_order
