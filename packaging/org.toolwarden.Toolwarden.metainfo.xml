<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.toolwarden.Toolwarden</id>
  <name>Toolwarden</name>
  <summary>See and decide what AI agents do with their tools</summary>
  <developer_name>The Toolwarden contributors</developer_name>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Toolwarden records the tool calls of AI agents in a local store, where you can search them and watch
      them live. With no rules it restricts nothing and records everything.
    </p>
    <p>
      Policies allow a call, deny it, or hold it for your approval. Before you save one, Toolwarden replays
      the recorded calls to show what would have gone differently.
    </p>
  </description>
  <launchable type="desktop-id">org.toolwarden.Toolwarden.desktop</launchable>
  <provides>
    <binary>toolwarden</binary>
    <library>libtoolwarden.so.0</library>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
