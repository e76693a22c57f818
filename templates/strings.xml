<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
{%- for text in texts %}
  {#- A reader takes `_x0041_` for the letter A, unless its first character is escaped. #}
  <si><t{% if text.trim() != *text %} xml:space="preserve"{% endif %}>{{ text.replace("_x", "_x005F_x") }}</t></si>
{%- endfor %}
</sst>
