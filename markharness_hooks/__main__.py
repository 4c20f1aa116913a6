from markharness_hooks.cli.main import run

if __name__ == "__main__":
    run()
