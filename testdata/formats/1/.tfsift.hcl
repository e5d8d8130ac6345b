# A rules file in format 1. Later releases must still read it, so never change it.
format_version = 1

rule "rolled-image" {
  selector = "address:fake_thing.web path:size"
  reason   = "The autoscaler owns it"
  expires  = "2099-01-31"
}

rule "policy-tags" {
  selector = "type:fake_* path:tags[\"CostCenter\"] outside:added"
  reason   = "Added by the $${tagging} policy"
  always   = true
}

equivalence {
  selector = "type:fake_thing path:policy"
  comparer = "json"
}
