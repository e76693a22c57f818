accept_score: 0
range: 0 0
grader_flags: first_error
