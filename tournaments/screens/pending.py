from django.http import HttpResponse
from django.urls import path

v = lambda *a, **k: HttpResponse("")
urlpatterns = []
