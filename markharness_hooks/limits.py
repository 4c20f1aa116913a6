"""Bounds on input, far above real use, that keep a hostile or mistaken file from stalling a hook."""

MIB = 1024 * 1024

YAML_BYTES = 8 * MIB
YAML_DEPTH = 32
YAML_VALUES = 250_000
FAULTS_PER_FILE = 25
INTENT_BYTES = 64 * MIB
INTENT_VALUES = 3_000_000
CONFIG_BYTES = 32 * 1024
SOURCE_BYTES = 32 * MIB
MESSAGE_BYTES = 4 * MIB
TEMPLATE_BYTES = MIB
