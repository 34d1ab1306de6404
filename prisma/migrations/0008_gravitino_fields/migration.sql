-- AlterTable
ALTER TABLE "metalakes" ADD COLUMN     "gravitino" TEXT;

-- AlterTable
ALTER TABLE "log" ADD COLUMN     "nextId" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "users" ADD COLUMN     "gravitino" TEXT;

-- AlterTable
ALTER TABLE "groups" ADD COLUMN     "gravitino" TEXT;

-- AlterTable
ALTER TABLE "roles" ADD COLUMN     "gravitino" TEXT;

-- AlterTable
ALTER TABLE "tags" ADD COLUMN     "gravitino" TEXT;

-- AlterTable
ALTER TABLE "objects" ADD COLUMN     "gravitino" TEXT;

-- AlterTable
ALTER TABLE "columns" ADD COLUMN     "gravitino" TEXT;

-- CreateTable
CREATE TABLE "last_edits" (
    "metalakeId" INTEGER NOT NULL,
    "id" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL,

    CONSTRAINT "last_edits_pkey" PRIMARY KEY ("metalakeId","id")
);

-- CreateIndex
CREATE INDEX "log_metalakeId_nextId_revision_idx" ON "log"("metalakeId", "nextId", "revision");

-- AddForeignKey
ALTER TABLE "last_edits" ADD CONSTRAINT "last_edits_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Earlier entries did not note nextId, so what exists already is dated from its metalake's first revision.
UPDATE "log" SET "nextId" = "metalakes"."nextId" FROM "metalakes" WHERE "metalakes"."id" = "log"."metalakeId";
INSERT INTO "last_edits" SELECT "id", 0, "revision" FROM "metalakes" WHERE "revision" > 1;
