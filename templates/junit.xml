<?xml version="1.0" encoding="UTF-8"?>
{#- The common schema has no `skipped` on the root. #}
<testsuites name="caserun" {{ self::totals(&suites)|safe }}>
{%- for suite in suites %}
  <testsuite name="{{ suite.name }}" {{ self::totals(std::slice::from_ref(suite))|safe }} skipped="{{ suite.count(self::SKIPPED) }}">
  {%- if let Some(mark) = suite.mark %}
    <properties>
      <property name="score" value="{{ mark.score.rounded() }}"/>
    {%- if let Some(out_of) = mark.out_of %}
      <property name="max_score" value="{{ out_of.rounded() }}"/>
    {%- endif %}
    </properties>
  {%- endif %}
  {%- for test in suite.tests %}
    <testcase name="{{ test.name }}" classname="{{ suite.name }}" time="{{ self::seconds(test.time.clone()) }}"
    {%- if let Some((tag, code, message)) = test.remark -%}
    >
      <{{ tag }} message="{{ code }}: {{ message }}"{% if *tag != self::SKIPPED %} type="{{ code }}"{% endif %}>{{ code }}: {{ message }}</{{ tag }}>
    </testcase>
    {%- else -%}
    />
    {%- endif %}
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>

