<doxygenlayout version="1.0">
  <navindex>
    <tab type="user" url="../cpp-api.html" title="Manual"/>
    <tab type="mainpage" visible="no"/>
    <tab type="classlist" title="Classes"/>
    <tab type="user" url="@ref clarion" title="Functions"/>
    <tab type="concepts" title="Concepts"/>
    <tab type="filelist" title="Headers"/>
  </navindex>
</doxygenlayout>
