on_reject: break
accept_score: 50
range: 0 50
grader_flags: min
