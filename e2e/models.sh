#!/usr/bin/env bash
# Real model servers for the end-to-end tests: Ollama and llama.cpp, on loopback.
#
#   exports=$(e2e/models.sh start) && eval "$exports"   set up what is missing, and start both
#   e2e/models.sh stop
#
# start prints AX_E2E_OLLAMA_URL, AX_E2E_OPENAI_URL and AX_E2E_MODEL; all else goes to stderr.
# These variables change its defaults:
#   AX_E2E_CACHE        where programs, models and logs are kept
#   AX_E2E_REPO         the model on huggingface.co: a SmolLM2, as the chat templates are for that family
#   AX_E2E_OLLAMA_PORT, AX_E2E_OPENAI_PORT
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/install.sh"

templates=$(cd "$(dirname "${BASH_SOURCE[0]}")/models" && pwd)
repo=${AX_E2E_REPO:-HuggingFaceTB/SmolLM2-1.7B-Instruct}
ollama_url=http://127.0.0.1:${AX_E2E_OLLAMA_PORT:-21434}
llama_port=${AX_E2E_OPENAI_PORT:-21435}
model=$(basename "$repo" | tr '[:upper:]' '[:lower:]')

export OLLAMA_HOST=$ollama_url OLLAMA_MODELS=$cache/models OLLAMA_NO_CLOUD=1

# running PROGRAM: whether the server that this script started is alive. After a restart its id may be another program's.
running() {
  [[ -f $cache/$1.pid ]] && ps -o args= -p "$(<"$cache/$1.pid")" | grep -q -- "^$1 "
}

answers() { curl --silent --fail --noproxy '*' --max-time 2 --output /dev/null "$1"; }

# serve URL PROGRAM ARGUMENT...: starts a server, and waits until URL answers.
serve() {
  local url=$1 program=$2 deadline=$((SECONDS + 120))
  shift
  if ! running "$program"; then
    answers "$url" && die "another server answers at $url: stop it, or choose another port"
    # With a home of its own, it neither reads nor changes the user's settings.
    HOME=$cache nohup "$@" >"$cache/$program.log" 2>&1 </dev/null &
    echo $! >"$cache/$program.pid"
  fi
  until answers "$url"; do
    sleep 0.2
    if ! running "$program" || ((SECONDS > deadline)); then
      tail -n 20 "$cache/$program.log" >&2
      die "$program did not start; its log is $cache/$program.log"
    fi
  done
}

halt() {
  if running "$1"; then
    local pid deadline=$((SECONDS + 10))
    pid=$(<"$cache/$1.pid")
    kill "$pid"
    while running "$1"; do
      ((SECONDS < deadline)) || kill -KILL "$pid"
      sleep 0.2
    done
  fi
  rm -f "$cache/$1.pid"
}

# Imports the weights as $model-weights, once. Only that step is slow.
import_weights() {
  ollama show "$model-weights" >/dev/null 2>&1 && return
  local folder=$cache/downloads/$model file
  mkdir -p "$folder"
  for file in config.json generation_config.json special_tokens_map.json tokenizer.json tokenizer_config.json model.safetensors; do
    [[ -f $folder/$file ]] && continue
    say "downloading $repo/$file"
    curl --silent --show-error --fail --location --retry 3 --output "$folder/partial" "https://huggingface.co/$repo/resolve/main/$file"
    mv "$folder/partial" "$folder/$file"
  done
  say "importing $repo"
  echo "FROM ." >"$folder/Modelfile"
  create "$model-weights" "$folder/Modelfile" --quantize q8_0
  rm -r "$folder"
}

# create NAME MODELFILE OPTION...
create() {
  ollama create "$1" --file "${@:2}" >"$cache/create.log" 2>&1 || die "ollama create $1 failed: $(tail -n 1 "$cache/create.log")"
}

start() {
  mkdir -p "$cache"
  conda_install ollama 'ollama=*=cpu*'
  conda_install llama-server 'llama.cpp=*=cpu*'
  trap stop EXIT

  serve "$ollama_url/api/version" ollama serve
  import_weights
  printf 'FROM %s\nPARAMETER stop <|im_end|>\nTEMPLATE """%s\n"""\n' "$model-weights" "$(<"$templates/smollm2.gotmpl")" >"$cache/Modelfile"
  create "$model" "$cache/Modelfile"

  local gguf
  gguf=$(ollama show --modelfile "$model" | sed -n 's/^FROM //p')
  serve "http://127.0.0.1:$llama_port/health" llama-server --host 127.0.0.1 --port "$llama_port" \
    --model "$gguf" --alias "$model" --ctx-size 8192 --parallel 1 --jinja --chat-template-file "$templates/smollm2.jinja"

  trap - EXIT
  printf 'export %s=%q\n' AX_E2E_OLLAMA_URL "$ollama_url" AX_E2E_OPENAI_URL "http://127.0.0.1:$llama_port/v1" AX_E2E_MODEL "$model"
}

stop() {
  halt llama-server
  halt ollama
}

case ${1:-} in
  start | stop) "$1" ;;
  *) die "usage: models.sh start|stop" ;;
esac
