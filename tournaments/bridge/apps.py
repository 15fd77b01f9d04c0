from django.apps import AppConfig


class BridgeConfig(AppConfig):
    name = "tournaments.bridge"

    def ready(self) -> None:
        from rules.draws import Format
        from tournaments.bridge.format import PRESET, Bridge
        from tournaments.drafts.presets import PRESETS
        from tournaments.tourneys.formats import FORMATS

        FORMATS[Format.BRIDGE] = Bridge
        PRESETS["hold-the-bridge"] = PRESET
