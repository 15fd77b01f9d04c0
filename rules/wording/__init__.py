"""The words for what each ruleset does. `generic.Wording` serves any ruleset, and a subclass says it better."""
