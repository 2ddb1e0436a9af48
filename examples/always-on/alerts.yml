# Alert rules for the metrics of heaplapse watch. docs/reference/watch.md explains the metrics.
groups:
  - name: heaplapse
    rules:
      # A cache that is filling after a start looks like a leak until it is full, so give it time.
      - alert: HeapLeak
        expr: heaplapse_leak_suspects > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "The JVM of {{ $labels.instance }} has a leak"
          description: "heaplapse leaks on its recording says what grows, who holds it and where it was made."

      - alert: JvmRunningOut
        expr: heaplapse_exhaustion_seconds < 6 * 3600 and ignoring (resource) heaplapse_recording == 1
        for: 30m
        labels:
          severity: critical
        annotations:
          summary: "At its pace, the JVM of {{ $labels.instance }} runs out of {{ $labels.resource }} in {{ $value | humanizeDuration }}"

      - alert: JvmRanOutOfMemory
        expr: time() - heaplapse_last_out_of_memory_timestamp_seconds < 3600
        labels:
          severity: critical
        annotations:
          summary: "The JVM of {{ $labels.instance }} ran out of memory"
          description: "heaplapse suspects on its recording, or on the one that ends in .old, says what filled it."

      - alert: HeaplapseNotRecording
        expr: heaplapse_recording == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "No agent is adding dumps to the recording that {{ $labels.instance }} watches, so its verdict is old"

      - alert: HeaplapseFailing
        expr: >-
          increase(heaplapse_abandoned_dumps_total[6h]) > 0 and increase(heaplapse_dumps_total[30m]) == 0
          or increase(heaplapse_watch_failures_total[30m]) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Dumps for {{ $labels.instance }} are not being taken or judged"
          description: "heaplapse info on the recording, and the log of heaplapse watch, say why."

      - alert: HeaplapsePausesTooMuch
        expr: rate(heaplapse_pause_seconds_total[1h]) > 0.01
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Dumps pause the JVM of {{ $labels.instance }} for {{ $value | humanizePercentage }} of the time; set pause-budget"
