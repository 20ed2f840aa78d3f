#!/usr/bin/env bash
# Nguyen and Razniewski 2022, Table 2, in full. It needs a large GPU, and these files here:
#   conceptnet.csv.gz  ConceptNet's assertions dump
#   ascentpp.csv       ASCENT++
#   norms.dat          the CSLB property norms
set -euo pipefail
cd "$(dirname "$0")"

evalsite import conceptnet conceptnet.csv.gz
evalsite import ascentpp ascentpp.csv
for source in conceptnet ascentpp; do
  evalsite train "gpt2-xl-$source" --recipe comet --model openai-community/gpt2-xl --data "$source" --predicates paper
  evalsite train "bart-$source" --recipe comet --model facebook/bart-large --data "$source" --predicates paper
  for model in "gpt2-xl-$source" "bart-$source"; do
    evalsite generate "$model" --model "$model" --subjects-of conceptnet --scoring paper
  done
done
evalsite score {,gpt2-xl-,bart-}ascentpp {,gpt2-xl-,bart-}conceptnet --references norms.dat
evalsite study create table2.toml
echo "Next: evalsite study launch table2, and then evalsite report table2 --format latex"
