<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
  <sheetViews><sheetView workbookViewId="0">
    <pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>
  </sheetView></sheetViews>
  <cols>
  {%- for width in widths %}
    <col min="{{ loop.index }}" max="{{ loop.index }}" width="{{ width }}" customWidth="1"/>
  {%- endfor %}
  </cols>
  <sheetData>
  {%- for row in rows %}
    {%- let number = loop.index %}
    <row r="{{ number }}">
    {%- for cell in row %}
      {%- let column = self::column_name(loop.index - 1) %}
      {#- Of the styles in `src/report/workbook/styles.xml`, 1 is bold text and 2 is text. #}
      {%- if let Cell::Text(index) = cell %}
      <c r="{{ column }}{{ number }}" s="{% if *number == 1 %}1{% else %}2{% endif %}" t="s"><v>{{ index }}</v></c>
      {%- else if let Cell::Number(Some(score)) = cell %}
      <c r="{{ column }}{{ number }}"><v>{{ score }}</v></c>
      {%- endif %}
    {%- endfor %}
    </row>
  {%- endfor %}
  </sheetData>
</worksheet>
