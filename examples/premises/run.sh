#!/usr/bin/env bash
# Chakrabarty, Trivedi and Muresan 2021, Tables 4 and 5, in full. It needs a GPU, and these files
# of the authors' release here, renamed:
#   art.source, art.target                 ART's training set
#   art-intent.source, art-intent.target   the same, with PARA-COMET's xIntent
#   D1.source, D1.target, D1-intent.source, and the same for D2 and D3
set -euo pipefail
cd "$(dirname "$0")"

evalsite train art --recipe premise --model facebook/bart-large --data art.target --epochs 3
evalsite train art-paracomet --recipe premise --model facebook/bart-large --data art-intent.target --intents file --epochs 3

evalsite generate zero-shot --model facebook/bart-large --arguments D1=D1.source D2=D2.source D3=D3.source
evalsite generate art --model art --arguments D1=D1.source D2=D2.source D3=D3.source
evalsite generate art-paracomet --model art-paracomet --arguments D1=D1-intent.source D2=D2-intent.source D3=D3-intent.source

evalsite score zero-shot art art-paracomet --recipe chakrabarty2021 --references D1=D1.target D2=D2.target D3=D3.target
evalsite study create table5.toml
echo "Next: evalsite study launch table5, and then evalsite report table5 --format latex"
