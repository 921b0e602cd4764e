# The rules that apply until MUNSHI_POLICY_FILE names a file of your own. Start from a copy of this.
format: 1
name: Munshi's default

rules:
  affordability:
    check: FOIR
    refer_above: 60%
    decline_above: 75%

  current arrears:
    check: DPD
    refer_above: 0
    decline_above: 30

  overdue amount:
    check: overdue
    refer_above: 0
