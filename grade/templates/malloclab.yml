---
general:
  name: malloclab
  display_name: Malloc Lab
  description: ''
  category_name: Lab
  handin_filename: mm.c
  handin_directory: handin
  handout: malloclab-handout.tar
  max_grace_days: 0
  max_submissions: -1
  max_size: 2
  disable_handins: false
problems:
- name: Autograded Score
  description: ''
  max_score: 100.0
  optional: false
autograder:
  autograde_timeout: 600
  autograde_image: autograding_image
  release_score: true
scoreboard:
  banner: ''
  colspec: '{"scoreboard": [{"hdr": "Score"}, {"hdr": "-"}, {"hdr": "Kops"}, {"hdr": "Utilization"}]}'
