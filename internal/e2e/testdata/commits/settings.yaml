- name: colour
  value: blue
  about: Which side is live
- name: workers
  value: four
  about: How many
