window.tmrenderSearch = {"maps":[{"folder":"field","name":"field","markers":[]},{"folder":"pond","name":"pond","markers":[["1","",0],["2","",0]]}],"classes":[""]}
/* tmrender f77b3f286d70b114 */
