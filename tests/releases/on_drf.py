"""Two releases of a catalogue on Django REST framework, with its default router and parsers."""

from django.core.handlers.wsgi import WSGIHandler
from django.test import override_settings
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, mixins, serializers
from rest_framework.authentication import BaseAuthentication
from rest_framework.decorators import action
from rest_framework.pagination import PageNumberPagination
from rest_framework.response import Response
from rest_framework.routers import DefaultRouter
from rest_framework.viewsets import GenericViewSet

from tests.releases.drawing import FORM, JSON, MULTIPART, TOKEN, Operation
from tests.releases.stores import insert

INTERFACE = "wsgi"

RULES = """
- {old: Item.name, new: Item.title}
- {old: Item.price, new: Item.cents, convert: {scale: 100}, unfit: reject}
- {old: Item.cost, new: Item.cost_cents, convert: {decimal: 2}, unfit: reject}
- {old: Item.width, new: Item.size.width}
- {old: Item.height, new: Item.size.height}
- {new: Item.currency, default: EUR}
- {old: PatchedItem.name, new: PatchedItem.title}
- {old: PatchedItem.price, new: PatchedItem.cents, convert: {scale: 100}, unfit: reject}
- {old: PatchedItem.cost, new: PatchedItem.cost_cents, convert: {decimal: 2}, unfit: reject}
- {old: PatchedItem.width, new: PatchedItem.size.width}
- {old: PatchedItem.height, new: PatchedItem.size.height}
- {new: PatchedItem.currency, default: EUR}
- {old: Bid.price, new: Bid.cents, convert: {scale: 100}, unfit: reject}
- {old: Photo.caption, new: Photo.alt}
- {old: "GET /items/ query.q", new: "GET /items/ query.search"}
- {old: "POST /items/{id}/offers/", new: "POST /items/{id}/bids/"}
"""

ANY = (JSON, FORM, MULTIPART)
REQUIRED, OPTIONAL = ("name", "price"), ("cost", "stock", "due")
OPERATIONS = [
    Operation("GET", "/items/", query=("q", "page")),
    Operation("POST", "/items/", required=REQUIRED, optional=OPTIONAL, media=ANY),
    Operation("GET", "/items/{id}/"),
    Operation("PUT", "/items/{domestic_id}/", required=REQUIRED, optional=OPTIONAL, media=ANY),
    Operation("PATCH", "/items/{id}/", optional=REQUIRED + OPTIONAL, media=ANY),
    Operation("POST", "/items/{id}/offers/", required=("price",), media=ANY),
    Operation("POST", "/items/{id}/photo/", required=("caption",), media=(MULTIPART,), upload=True),
]


class Bearer(BaseAuthentication):
    def authenticate(self, request):
        if request.headers.get("Authorization") != TOKEN:
            raise exceptions.NotAuthenticated

    def authenticate_header(self, request):
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):
    target_class, name = Bearer, "bearer"

    def get_security_definition(self, auto_schema):
        return {"type": "http", "scheme": "bearer"}


class Pages(PageNumberPagination):
    page_size = 2


def routes(release, store):
    name, search = ("name", "q") if release == 1 else ("title", "search")

    class SizeSerializer(serializers.Serializer):
        width = serializers.IntegerField()
        height = serializers.IntegerField()

    class ItemSerializer(serializers.Serializer):
        id = serializers.IntegerField(read_only=True)
        # The sizes are read-only, since no document says that a form spells one `size.width`.
        if release == 1:
            name = serializers.CharField()
            price = serializers.FloatField(min_value=0)
            cost = serializers.DecimalField(8, 2, required=False, allow_null=True)
            width = serializers.IntegerField(read_only=True)
            height = serializers.IntegerField(read_only=True)
        else:
            title = serializers.CharField()
            cents = serializers.IntegerField(min_value=0)
            cost_cents = serializers.IntegerField(required=False, allow_null=True)
            size = SizeSerializer(read_only=True)
            currency = serializers.CharField()
        stock = serializers.IntegerField(required=False)
        # Without an offset, as under USE_TZ = False.
        due = serializers.DateTimeField(required=False, format="%Y-%m-%dT%H:%M:%S")

        def create(self, validated_data):
            size = {"width": 1, "height": 1}
            row = validated_data | (size if release == 1 else {"size": size})
            return row | {"id": insert(store["items"], row)}

        def update(self, instance, validated_data):
            store["items"][instance["id"]].update(validated_data)
            return instance | validated_data

    class BidSerializer(serializers.Serializer):
        if release == 1:
            price = serializers.FloatField(min_value=0)
        else:
            cents = serializers.IntegerField(min_value=0)

    class PhotoSerializer(serializers.Serializer):
        photo = serializers.FileField(write_only=True)
        if release == 1:
            caption = serializers.CharField()
        else:
            alt = serializers.CharField()

    class Items(
        mixins.CreateModelMixin, mixins.RetrieveModelMixin, mixins.UpdateModelMixin, GenericViewSet
    ):
        authentication_classes = (Bearer,)
        serializer_class = ItemSerializer
        pagination_class = Pages
        lookup_url_kwarg = "id"
        lookup_value_regex = r"\d+"

        def get_object(self):
            id = int(self.kwargs["id"])
            if id not in store["items"]:
                raise exceptions.NotFound
            return store["items"][id] | {"id": id}

        def read_body(self):
            serializer = self.get_serializer(data=self.request.data)
            serializer.is_valid(raise_exception=True)
            return serializer

        @extend_schema(parameters=[OpenApiParameter(search)])
        def list(self, request, format=None):
            word = request.query_params.get(search, "")
            found = [row | {"id": id} for id, row in store["items"].items() if word in row[name]]
            page = self.get_serializer(self.paginate_queryset(found), many=True)
            return self.get_paginated_response(page.data)

        # Its document lists 200, as drf-spectacular has it for any action.
        @action(
            ["post"],
            detail=True,
            url_path="offers" if release == 1 else "bids",
            serializer_class=BidSerializer,
        )
        def bid(self, request, id, format=None):
            item, bid = self.get_object(), self.read_body()
            insert(store["bids"], bid.validated_data | {"item": item["id"]})
            return Response(bid.data, status=201)

        @action(["post"], detail=True, serializer_class=PhotoSerializer)
        def photo(self, request, id, format=None):
            item, sent = self.get_object(), self.read_body()
            file = sent.validated_data["photo"]
            store["photos"][item["id"]] = sent.data | {"file": file.name, "data": file.read()}
            return Response(sent.data)

    router = DefaultRouter()
    router.register("items", Items, basename="item")
    return tuple(router.urls)


def application(release, store):
    urls = routes(release, store)

    class Handler(WSGIHandler):
        """Has its own routes, since the process's settings are shared with other tests."""

        def get_response(self, request):
            request.urlconf = urls
            return super().get_response(request)

    with override_settings(MIDDLEWARE=["django.middleware.common.CommonMiddleware"]):
        return Handler()


def document(release):
    return SchemaGenerator(patterns=routes(release, {})).get_schema(public=True)


def faulty_fields(body):
    return sorted(body)
