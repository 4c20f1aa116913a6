"""What the working tree holds beyond the index. A commit will lack it, so a seal cannot be of it."""

from markharness_hooks.formats.knowledge.entities import Case, Entity
from markharness_hooks.formats.knowledge.paths import in_project
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.runner.workspace import Workspace


class Unstaged:
    def __init__(self, workspace: Workspace, projects: list[Snapshot]) -> None:
        staged, working = projects[0].files, workspace.working_files()
        touched = {*staged.uncommitted_paths, *working.uncommitted_paths}
        folders = tuple(in_project(project.root, "knowledge/") for project in projects)
        sources = {path for project in projects for path in project.requirement_units.values("source_path")}
        ours = (path for path in touched if path.startswith(folders) or path in sources)
        self.paths = sorted(path for path in ours if staged.entry(path) != working.entry(path))
        self._edited = set(self.paths)
        self._working = {project.root: workspace.snapshot(project.root, working) for project in projects}

    def edits_to(self, project: Snapshot, requirement: Entity, case: Case) -> list[str]:
        """The files in which a side of this staged pair has other content. A neighbour's edit is none."""
        working = self._working[project.root]
        source = project.source_text(requirement).path if requirement.is_external else None
        found = []
        if edited := [path for path in (requirement.path, source) if path in self._edited]:
            on_disk = working.requirements_with("uid", [str(requirement.uid)])
            if [working.content_digest(each, project.config) for each in on_disk] != [
                project.content_digest(requirement)
            ]:
                found += edited
        edited = [path for path in (case.path, case.behavior.path) if path in self._edited]
        if edited and [each.phases for each in working.cases_named(str(case.uid))] != [case.phases]:
            found += edited
        return list(filter(None, found))
