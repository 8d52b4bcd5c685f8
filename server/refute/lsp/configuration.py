"""Follows the editor's folders and settings."""

import asyncio
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from refute.commands.workers.process import Choice
from refute.lsp.documents import path_of
from refute.lsp.scheduling import spawn
from refute.lsp.server import Server, log
from refute.lsp.settings import EditorSettings, Folder, Folders

SECTION = "refute"
SECONDS_TO_ANSWER = 20


class Configuration:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._initial: object = None
        self._pushed: object = None
        self._uris: list[str] = []
        self._updates = 0
        server.feature(types.INITIALIZE)(lambda params: self._initialize(params))
        server.handle(types.INITIALIZED, self._initialized)
        server.handle(types.WORKSPACE_DID_CHANGE_CONFIGURATION, self._settings_changed)
        server.handle(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, self._folders_changed)
        server.handle("refute/kernel", self._kernel_changed)

    def _initialize(self, params: types.InitializeParams) -> None:
        self._initial = params.initialization_options
        root = self._server.workspace.root_uri
        self._uris = [folder.uri for folder in params.workspace_folders or ()]
        self._uris = self._uris or ([root] if root else [])
        self._server.folders = self._folders({})
        self._server.initializing.fire()

    def _initialized(self, _: object) -> None:
        self._update()
        spawn(self._start())

    async def _start(self) -> None:
        await self._server.has_settings.wait()
        self._server.started.fire()

    def _settings_changed(self, params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict):
            self._pushed = params.settings.get(SECTION)
        self._update()

    def _folders_changed(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {path_of(folder.uri) for folder in params.event.removed}
        self._uris = [uri for uri in self._uris if path_of(uri) not in removed]
        self._uris += [folder.uri for folder in params.event.added]
        self._update()

    def _kernel_changed(self, params: Any) -> None:
        server, uri, python = self._server, params.uri, getattr(params, "python", None)
        notebook, chosen = path_of(uri) or uri, Choice(python) if python else None
        if server.kernels.get(notebook) != chosen:
            server.kernels.pop(notebook, None)
            server.kernels |= {notebook: chosen} if chosen else {}
            if document := server.documents.find(uri):
                server.edited.fire(document)

    def _update(self) -> None:
        """Checks and commands wait meanwhile, so that none uses the wrong interpreter."""
        self._server.has_settings.clear()
        self._server.first_folder = next(filter(None, map(path_of, self._uris)), None)
        self._updates += 1
        spawn(self._take(self._updates))

    async def _take(self, update: int) -> None:
        sent = await self._ask()
        if update != self._updates:
            return
        self._server.has_settings.set()
        if (folders := self._folders(sent)) != self._server.folders:
            self._server.folders = folders
            self._server.configured.fire()
            self._server.scheduler.wake()

    async def _ask(self) -> dict[str | None, Any]:
        """The section's value for each folder, and under None for no folder."""
        scopes = [None, *self._uris]
        if self._server.client_can("workspace.configuration"):
            items = [types.ConfigurationItem(scope_uri=uri, section=SECTION) for uri in scopes]
            asking = self._server.workspace_configuration_async(types.ConfigurationParams(items))
            try:
                answers = await asyncio.wait_for(asking, SECONDS_TO_ANSWER)
                return dict(zip(scopes, answers or (), strict=False))
            except (JsonRpcException, TimeoutError) as error:
                log.warning("the editor did not give its settings: %r", error)
        return dict.fromkeys(scopes, self._pushed)

    def _folders(self, sent: dict[str | None, Any]) -> Folders:
        complain = self._server.warn_once
        initial = EditorSettings().updated(self._initial, complain)
        inside = (
            Folder(path, initial.updated(sent.get(uri), complain))
            for uri in self._uris
            if (path := path_of(uri))
        )
        return Folders(tuple(inside), Folder(None, initial.updated(sent.get(None), complain)))
