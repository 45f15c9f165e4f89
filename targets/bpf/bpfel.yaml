# Little-endian BPF. The description starts in machine.yaml.
extends: patterns.yaml
target: bpfel
data_layout: e-m:e-p:64:64-i64:64-i128:128-n32:64-S128
