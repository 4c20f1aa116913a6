"""Real Git hooks for test repositories."""


def install_hook(repo, stage, script):
    repo.write(f".git/hooks/{stage}", f"#!/bin/sh\n{script}\n")
    repo.file(f".git/hooks/{stage}").chmod(0o755)


def install_sealing_hook(repo):
    install_hook(repo, "commit-msg", 'exec markharness-hooks trailers "$1"')
