"""`verify`: the only code that runs a project's own commands. No hook and no part of the Action imports it."""
