name: router
description: Picks a model by the kind of task. It is off until it is ejected and given models
inputs:
  task: {type: string}
  model: {type: string, description: The model that would be used}
vars:
  # How good each model is at each kind of task, from 0 to 1. What is left out counts as 0.5. For example:
  #   gpu/qwen3-coder: {coding: 0.9, math: 0.7}
  #   gpu/exaone: {translation: 0.9, document: 0.8}
  models: {}
  confidence: 0.6 # the share of the matching words that must point to one kind
  margin: 0.1     # how much better another model must be
  words:
    coding: [code, function, bug, compile, refactor, test, 코드, 함수, 버그, 컴파일, 테스트]
    translation: [translat, in english, in korean, 번역, 영어로, 한국어로]
    analysis: [analy, compare, trend, statistic, 분석, 비교, 추세, 통계]
    creative: [story, poem, slogan, brainstorm, 이야기, 소설, 슬로건, 아이디어]
    document: [report, document, slide, proposal, 보고서, 문서, 슬라이드, 제안서]
    math: [calculat, equation, prove, probabilit, 계산, 방정식, 증명, 확률]
states:
  off:
    next: [{if: len(vars.models) == 0, to: end}]
  intent:
    value: >-
      ${{ let task = lower(inputs.task);
          let hits = keys(vars.words)
            | map(let kind = #; ({kind: kind, count: count(vars.words[kind], task contains #)}))
            | sortBy(.count, "desc");
          ({kind: hits[0].kind, confidence: hits[0].count / max(1, sum(hits, .count))}) }}
    next: [{if: result.confidence <= vars.confidence, to: end}]
  better:
    value: >-
      ${{ let kind = states.intent.kind;
          let best = sortBy(keys(vars.models), vars.models[#][kind] ?? 0.5, "desc")[0];
          let gain = (vars.models[best][kind] ?? 0.5) - (vars.models[inputs.model][kind] ?? 0.5);
          gain >= vars.margin ? best : nil }}
  tell:
    if: states.better != nil
    tool: report
    with:
      text: routed to ${{ states.better }}, for ${{ states.intent.kind }}
outputs:
  model: ${{ states.better ?? inputs.model }}
