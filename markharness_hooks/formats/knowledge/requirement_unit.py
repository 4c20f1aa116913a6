"""One folder under `knowledge/requirements/`."""

from functools import cached_property

from markharness_hooks.formats.knowledge.entities import Entity
from markharness_hooks.formats.knowledge.paths import from_root
from markharness_hooks.formats.knowledge.units import KnowledgeUnit, knowledge_kind


class RequirementUnit(KnowledgeUnit):
    FOLDER = "knowledge/requirements"
    COLUMNS = ("id", "uid", "identity", "axis", "source_path", "source_node", "other_yaml")
    RECORD_NAMES = ("requirement",)
    kind_of = staticmethod(knowledge_kind)

    @property
    def placed(self) -> list[str]:
        path = f"{self.path}/requirement.yml"
        return [path] if path in self.files else []

    @cached_property
    def requirement(self) -> Entity | None:
        return self.entity(f"{self.path}/requirement.yml")

    @property
    def _used_file_count(self) -> int:
        return int(self.requirement is not None)

    def _facts(self, column: str) -> list[str]:
        if column not in ("source_path", "source_node"):
            return super()._facts(column)
        if self.requirement is None or not self.requirement.is_external:
            return []
        path = from_root(self.root, self.requirement.fields["source_locator"]) or ""
        if column == "source_path":
            return [path]
        return [f"{path}\0{self.requirement.fields.get('source_key', '')}"]
