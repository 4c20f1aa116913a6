# Apply with `markharness-hooks knowledge reconcile FILE`; add `--check` to see first what would change.
# A new id creates an element. To edit one that exists, give its id and the keys to change, and add `--update`.
format: markharness/knowledge-intent/v1
mode: merge

requirements:
  - id: account-lockout
    source: native
    label: Account lockout
    axis: [] # Register an axis with `markharness-hooks axes add` before using it.
    description: An account is locked after five wrong passwords.
  # A requirement whose text lives in a StrictDoc file:
  # - id: session-timeout
  #   source: external
  #   source_locator: docs/security.sdoc
  #   source_key: SEC-2
  #   source_revision: current

features:
  - id: sign-in
    label: Sign in
    contributes_to: [account-lockout] # Requirements from this file, or ones that exist.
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
