# Apply with `markharness-hooks knowledge reconcile FILE`; add `--check` to see first what would change.
# An element without `uid` is created. To edit, rename or move one, give its `uid` and the keys to change.
format: markharness/knowledge-intent/v1
mode: merge

requirements:
  - key: lockout # A name for `contributes_to` below. It is not stored.
    id: account-lockout
    source: native
    label: Account lockout
    axis: [] # Register an axis with `markharness-hooks axes add` before using it.
    description: An account is locked after five wrong passwords.
  # A requirement whose text lives in a StrictDoc file:
  # - key: timeout
  #   id: session-timeout
  #   source: external
  #   source_locator: docs/security.sdoc
  #   source_key: SEC-2
  #   source_revision: current

features:
  - id: sign-in
    label: Sign in
    contributes_to: [lockout] # Keys from this file, or the UIDs of existing requirements.
    behaviors:
      - id: password
        label: Sign in with a password
        description: The user gives an address and a password.
        procedures:
          - name: open-form
            steps:
              - Sign out.
              - Open the sign-in page.
        scenarios:
          - id: fifth-failure
            label: Fifth wrong password
            description: The fifth wrong password locks the account.
            phases:
              - steps:
                  - use: open-form
                  - action: Enter a wrong password five times.
                results:
                  - The page says that the account is locked.
